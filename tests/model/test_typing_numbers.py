import numpy as np
import pytest
from hypothesis import given, strategies as st

from bayesgui.model.errors import Error
from bayesgui.model.typing_numbers import parse_block, parse_number, rebalanced, write_number


@pytest.mark.parametrize("text", ["0.25", ".25", "0,25", "25%", "1/4", " 25 % ", "2.5e-1", "0,250"])
def test_every_spelling_of_a_quarter(text):
    assert parse_number(text) == 0.25


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("nan", "not a number"),
        ("-1", "negative"),
        ("1/0", "zero"),
        ("1,000", "could mean"),
        ("1e999", "large"),
    ],
)
def test_anything_else_is_refused_with_the_reason(text, reason):
    with pytest.raises(Error, match=reason):
        parse_number(text)


@given(st.floats(0, 1), st.booleans())
def test_writing_and_reading_keeps_every_digit(value, in_percent):
    assert parse_number(write_number(value, in_percent=in_percent)) == value


def test_a_rounded_number_never_reads_as_certain():
    assert write_number(0.99999999, digits=6) == "0.99999999"


@pytest.mark.parametrize(
    ("typed", "row", "balanced"),
    [
        ({0: 0.95}, [0.95, 0.0125, 0.0375], True),
        ({0: 1}, [1, 0, 0], True),
        ({0: 0.3333, 1: 0.3333, 2: 0.3333}, [1 / 3] * 3, True),
        ({0: 0.5, 1: 0.4, 2: 0}, [0.5, 0.4, 0], False),
        ({0: 0.9995, 1: 0.0001, 2: 0}, [0.9995, 0.0001, 0], False),
        ({0: 3}, [3, 0, 0], False),
    ],
)
def test_rebalancing(typed, row, balanced):
    assert rebalanced(np.array([0.2, 0.2, 0.6]), typed) == (pytest.approx(row, abs=1e-16), balanced)


def test_a_bad_pasted_cell_names_its_row():
    with pytest.raises(Error, match="row 2: “x”"):
        parse_block("1\t2\n3\tx")


@pytest.mark.parametrize(
    "text",
    [
        "0.1\t0.9\n0.3\t0.7\n",
        "0,1;0,9\r\n\r\n0,3;0,7",
        "0.1 0.9\n0.3  0.7",
        "wet 0.1 0.9\ndry 3 / 10 0.7",
        "10 %, 90 %\n3/10, 7/10",
        "My table\nDie\tYes\tNo\tsum\n1\t0.1\t0.9\t1\n2\t0.3\t0.7\t1",
        "Rain\tno\tyes\nwet\t0.9\t0.1\ndry\t0.7\t0.3",
    ],
)
def test_a_block_as_people_copy_it(text):
    assert parse_block(text, ["yes", "no"]).tolist() == [[0.1, 0.9], [0.3, 0.7]]


def test_headings_that_are_numbers_are_not_taken_for_a_row():
    assert parse_block("A\t0\t1\nx\t0\t1", "01", parents=["A"]).tolist() == [[0, 1]]
    assert parse_block("x\t0\t1\ny\t1\t0", "01", parents=["A"]).tolist() == [[0, 1], [1, 0]]


@given(st.integers(0, 10**6))
def test_the_rest_of_a_row_is_what_decimal_arithmetic_gives(millionths):
    row, _ = rebalanced(np.array([0.5, 0.5]), {0: millionths / 10**6})
    assert row[1] == (10**6 - millionths) / 10**6


def test_a_mistyped_first_cell_is_not_taken_for_a_label():
    with pytest.raises(Error, match=r"row 1: “o\.1”"):
        parse_block("o.1\t0.9\n0.3\t0.7", ["yes", "no"])


def test_typing_a_number_again_changes_nothing():
    assert rebalanced(np.full(3, 1 / 3), {0: 1 / 3})[0].tolist() == [1 / 3] * 3
