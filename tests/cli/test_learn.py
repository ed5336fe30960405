import json

import pytest

from bayesgui.model.resources import RESOURCES

DATA = RESOURCES / "examples" / "tennis.csv"


def test_learn_fit_and_classify(run, tmp_path):
    model = tmp_path / "m.bayesnet"
    _, out, _ = run("learn", DATA, "--class", "play", "--folds", 7, "-o", model, "--json")
    assert json.loads(out)["baseline"] == 9 / 14
    assert run("fit", model, DATA, "--smoothing", 0, "-o", model)[0] == 0
    (tmp_path / "day.csv").write_text("wind;humidity;temperature;outlook\nstrong;high;cool;sunny\n")
    (day,) = json.loads(run("classify", model, tmp_path / "day.csv", "--json")[1])["predictions"]
    assert (day["class"], day["probabilities"]["no"]) == ("no", pytest.approx(0.795417, abs=1e-6))


def test_a_mistyped_class(run):
    status, _, error = run("learn", DATA, "--class", "Pley")
    assert (status, "Did you mean “Play”" in error) == (1, True)


def test_fit_takes_sequences(run, tmp_path):
    (tmp_path / "days.csv").write_text("Rain,Umbrella\nyes,yes\nyes,yes\n")
    _, out, error = run("fit", "umbrella", tmp_path / "days.csv", "--smoothing", 0, "--json")
    assert json.loads(out)["log_likelihood"] == pytest.approx(0, abs=1e-6), error
