import csv
import json

import pytest


@pytest.fixture
def days(tmp_path):
    (tmp_path / "days.csv").write_text("Umbrella\nyes\n\nyes\n")
    return tmp_path / "days.csv"


def test_json(run, days):
    status, out, _ = run("timeline", "umbrella", days, "--steps", 4, "--json")
    answer = json.loads(out)
    assert (status, list(answer)) == (0, ["filtered", "smoothed", "path", "log_likelihood"])
    assert answer["smoothed"]["Rain"][1] == pytest.approx([0.739056, 0.260944], abs=1e-6)
    assert answer["path"]["Rain"] == ["yes"] * 4


def test_a_table_for_people(run, days):
    assert "73.9% (62.7%)" in run("timeline", "umbrella", days)[1]


def test_saved_observations_are_not_used(run):
    assert json.loads(run("timeline", "umbrella", "--json")[1])["log_likelihood"] == 0


def test_an_export_can_be_read_again(run, days, tmp_path):
    saved = tmp_path / "out.csv"
    first = run("timeline", "umbrella", days, "--json", "-o", saved)[1]
    rows = list(csv.DictReader(saved.read_text().splitlines()))
    assert float(rows[1]["Rain = yes (smoothed)"]) == pytest.approx(0.739056, abs=1e-6)
    assert run("timeline", "umbrella", saved, "--json")[1] == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Coins\n1\n2\n4\n", "impossible at step 3"),
        ("Sequence,Coins\n1,1\n2,1\n", "2 sequences. Choose one with --pick"),
        ("", "no data"),
    ],
)
def test_bad_sequences(run, days, text, message):
    days.write_text(text)
    status, out, error = run("timeline", "gamblers-ruin", days)
    assert (status, out) == (1, "")
    assert message in error
    assert "days.csv" in error
