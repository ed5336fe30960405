import numpy as np
import pytest

from bayesgui.formats.data.reading import parse_data, read_data
from bayesgui.formats.data.table import ReadOptions
from bayesgui.formats.data.writing import Coded, rows_text, write_columns
from bayesgui.model.errors import FileError

CLEAN = "size,kind\n1.5,café\n2.5,tea\n3.25,café\n4.5,tea\n5.5,café\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace(".", ",").encode(),
        CLEAN.replace(",", "\t").replace("\n", "\r").encode(),
        ("Drinks,\n\n" + CLEAN.replace("\n2", "\n\n,\n2")).encode(),
        CLEAN.replace(",", " , ").replace("5.5 , café", '5.5, "CAFÉ"').encode(),
        (CLEAN + "Total,\n").encode(),
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    (tmp_path / "d.csv").write_bytes(content)
    data = read_data(tmp_path / "d.csv")
    assert data.names == ("size", "kind")
    assert data["size"].numbers.tolist() == [1.5, 2.5, 3.25, 4.5, 5.5]
    assert (data["kind"].labels, data["kind"].codes.tolist()) == (("café", "tea"), [0, 1, 0, 1, 0])


def test_real_categories_are_not_missing():
    data = parse_data("a,b,c\nNone,True,01\nNone,False,02\nMild,True,01\nNA,True,02\n,True,01\n")
    assert [c.labels for c in data] == [("None", "Mild", "NA"), ("True", "False"), ("01", "02")]
    assert data["a"].codes.tolist() == [0, 0, 1, 2, -1]


def test_a_stray_quote_swallows_no_rows():
    data = parse_data('ham\t"one\nham\ttwo\nspam\tthree"\nspam\tfour\n')
    assert data.columns[1].labels == ('"one', "two", 'three"', "four")


def test_a_long_row_names_its_line():
    with pytest.raises(FileError, match="line 5"):
        parse_data('a,b\nx,"1\n2"\ny,3\nx,4,5\ny,6\n')


def test_gaps_and_weights():
    gaps = parse_data("U\nyes\n\nyes\nno\n\n", ReadOptions(keep_gaps=True))
    assert gaps["U"].codes.tolist() == [0, -1, 0, 1]
    cases = parse_data("// cases\n\nNumCases\tA\n3\tx\n2\t*\n")
    assert (cases.weights.tolist(), cases["A"].codes.tolist()) == ([3, 2], [0, -1])


def test_written_labels_come_back_and_are_no_formulas(tmp_path):
    labels = ("=1+1", "@x", "-5", "'=y", 'a,"b"', "two\nlines", "?", "高")
    write_columns(tmp_path / "d.csv", {"=a": Coded(np.arange(8), labels), "n": np.arange(8) - 2.5})
    data = read_data(tmp_path / "d.csv")
    assert (data["=a"].labels, data["n"].numbers[0]) == (labels, -2.5)
    assert rows_text([["=1+1", -2, "-5"]]).split("\t") == ['"\'=1+1"', "-2", "-5\n"]


def test_identifiers_are_ignored_even_when_they_repeat():
    data = parse_data("IDnum,age\n" + "".join(f"{i % 20},{i % 25}\n" for i in range(40)))
    assert [column.role for column in data] == ["ignored", "number"]


def test_many_measurements_with_gaps():
    values = np.arange(120_000) + 0.5
    values[[7, 110_000]] = np.nan
    text = "x,c\n" + "".join(f"{value},a\n" for value in values.tolist()).replace("nan", "NA")
    np.testing.assert_array_equal(parse_data(text)["x"].numbers, values)
