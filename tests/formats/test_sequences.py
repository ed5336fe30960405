import math

import pytest

from bayesgui.formats.sequences import read_contents, read_sequences
from bayesgui.formats.symbols import parse_sequence
from bayesgui.model.building import chance
from bayesgui.model.edits.observations import adopt_symbols
from bayesgui.model.errors import FileError
from bayesgui.model.network import Network
from bayesgui.model.node import Span
from bayesgui.model.templates import hidden_markov_model, markov_chain
from tests.processes import umbrella


def node(*states, **details):
    return chance("X", states, [1 / len(states)] * len(states), **details)


@pytest.fixture
def read(tmp_path):
    def read_file(text, network=None, name="days.csv", **options):
        (tmp_path / name).write_bytes(text.encode())
        sequences, read_file.notices = read_sequences(
            tmp_path / name, network or umbrella(), **options
        )
        return [{n: track.tolist() for n, track in one.items()} for one in sequences]

    return read_file


@pytest.mark.parametrize(
    "text",
    ["yes ? no", "Yes,,NO,", "yes\t\tno\r\n", "yes\n\nno\n", "yes, -,\nno", '"yes"; _; "no"'],
)
def test_typed_words(text):
    assert parse_sequence(text, node("yes", "no")).tolist() == [0, -1, 1]


@pytest.mark.parametrize("text", ["H-T", "h ? t", "H\n\nT", "H?\n\nT", "H,,T"])
def test_typed_letters(text):
    assert parse_sequence(text, node("H", "T")).tolist() == [0, -1, 1]


def test_awkward_states():
    assert parse_sequence("light rain\n-\n\nsun", node("light rain", "-", "sun")).tolist() == [
        *(0, 1, -1, 2)
    ]
    assert parse_sequence("aA", node("A", "a")).tolist() == [1, 0]
    heat = node("cold", "warm", spans=(Span(-math.inf, 10), Span(10, math.inf)))
    assert parse_sequence("-3.5 12 ?", heat).tolist() == [0, 1, -1]
    assert parse_sequence("", heat).tolist() == []


@pytest.mark.parametrize(
    "text",
    [
        "Umbrella\nyes\n\nno\n",
        "My diary\n\numbrella\r\nYES\r\n\r\nNo\r\n\r\n",
        "Day;Umbrella\n1;yes\n;\n3;no\n",
        "Day,Umbrella\n1,yes\n\n3,no\n",
        "Day,Seen\n1,yes\n2,\n3,no\n",
        "yes\n\nno\n",
        "yes,,no\n",
    ],
)
def test_an_empty_row_is_a_gap(read, text):
    assert read(text) == [{"Umbrella": [0, -1, 1]}]


def test_an_unknown_symbol_names_its_line_and_the_states(read):
    with pytest.raises(FileError, match=r"line 4: “hat” is not a state.*yes and no"):
        read("Umbrella\nyes\n\nhat\n")
    with pytest.raises(FileError, match="No column is named after a node"):
        read("a,b\nyes,no\nno,yes\n")


def test_symbols_that_run_over_several_lines(read):
    assert read("yes yes no ?\nno no\n") == [{"Umbrella": [0, 0, 1, -1, 1, 1]}]
    assert read("HTTH\nh\n", Network([node("H", "T")])) == [{"X": [0, 1, 1, 0, 0]}]


def test_empty_rows_are_pointed_out(read):
    read("Umbrella\nyes\n\nno\n")
    assert "1 empty row, first on line 3" in read.notices[0]


def test_several_sequences(read):
    text = "{},Umbrella\na,yes\n,\na,no\nb,no\na,yes\n"
    expected = [{"Umbrella": [0, -1, 1, 0]}, {"Umbrella": [1]}]
    assert read(text.format("Sequence")) == read(text.format("Town"), by="town") == expected


def test_a_row_before_any_sequence_is_not_dropped(read):
    with pytest.raises(FileError, match="line 2: Sequence is empty"):
        read("Sequence,Umbrella\n,yes\n1,no\n")


def test_numbers_go_to_intervals(read):
    heat = node("cold", "warm", spans=(Span(-math.inf, 10), Span(10, math.inf)))
    found = read("Day;Heat\n1;9,5\n2;10,5\n", Network([heat]), columns={"X": "Heat"})
    assert found == [{"X": [0, 1]}]


def test_fasta_gives_a_new_model_its_states(read, tmp_path):
    text = ">one\nACg\ntN\n\n>two, short\r\nTA\n"
    (tmp_path / "dna.txt").write_text(text)
    model = adopt_symbols(
        hidden_markov_model(), "Sensor", read_contents(tmp_path / "dna.txt").symbols[""]
    )
    assert read(text, model.network, "dna.txt") == [
        {"Sensor": [0, 1, 2, 3, -1]},
        {"Sensor": [3, 0]},
    ]
    assert read.notices == ["N counted as no observation, at 1 step."]
    with pytest.raises(FileError, match="line 3: “Z”"):
        read(">one\nAC\nZ\n", model.network, "dna.fa")


def test_a_column_gives_a_new_chain_its_states(read, tmp_path):
    text = "date,sky\n" + "".join(f"day {i},{['sun', 'fog'][i % 2]}\n" for i in range(30))
    (tmp_path / "sky.csv").write_text(text)
    assert read_contents(tmp_path / "sky.csv").symbols == {"sky": ["fog", "sun"]}
    model = adopt_symbols(markov_chain(), "State", ["fog", "sun"], "sky")
    assert read(text, model.network) == [{"sky": [1, 0] * 15}]
