import bayesgui
from tests.formats.model_files import TYPED


def test_a_chain_of_formats_keeps_the_numbers(run, tmp_path):
    source = "burglary"
    for name in ("a.xdsl", "b.NET", "c.dne", "d.xmlbif", "e.bif", "f.bayesnet"):
        assert run("convert", source, tmp_path / name)[:2] == (0, "")
        source = tmp_path / name
    for before in bayesgui.load("burglary").network:
        (after,) = (node for node in bayesgui.load(source).network if node.label == before.label)
        assert after.definition == before.definition


def test_losses_are_listed_on_standard_error(run, tmp_path):
    status, _, errors = run("convert", "asia", tmp_path / "a.uai")
    assert status == 0
    assert errors.startswith("Note: Left out, since UAI has no place for them")


def test_a_file_is_converted_onto_itself_only_by_agreement(run, tmp_path):
    text = TYPED["typed.net"].replace("label", "cost")
    (path := tmp_path / "a.net").write_text(text)
    status, _, errors = run("convert", path, path)
    assert (status, path.read_text()) == (1, text)
    assert "--overwrite" in errors
    assert run("convert", path, path, "--overwrite")[0] == 0
    assert "cost" not in path.read_text()


def test_bad_input_writes_nothing(run, tmp_path):
    (path := tmp_path / "a.bif").write_text(TYPED["keyed.bif"].replace("0.9", "x"))
    status, _, errors = run("convert", path, tmp_path / "b.net")
    assert (status, errors) == (1, f"Error: {path}, line 10: A number was expected, not “x”.\n")
    assert "must end in" in run("convert", "asia", tmp_path / "b.doc")[2]
    assert list(tmp_path.iterdir()) == [path]
