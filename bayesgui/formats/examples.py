"""The bundled example models."""

import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from bayesgui.formats.text import read_bytes
from bayesgui.model.errors import FileError, suggestion
from bayesgui.model.resources import RESOURCES

FOLDER = RESOURCES / "examples"


class Example(NamedTuple):
    name: str
    path: Path
    title: str
    summary: str


class _Heading(msgspec.Struct):
    name: str = ""
    comment: str = ""


def examples() -> tuple[Example, ...]:
    """In order of name. No model is built, so this is quick enough for start-up."""
    found = []
    for name, path in _paths().items():
        heading = msgspec.json.decode(read_bytes(path), type=_Heading)
        found.append(Example(name, path, heading.name or name, heading.comment))
    return tuple(found)


def locate(text: str | os.PathLike[str]) -> Path:
    """The file of that name if there is one, or else the example."""
    path, known = Path(text), _paths()
    name = os.fspath(text).strip().casefold().replace("_", "-").replace(" ", "-")
    if name in known and not path.is_file():
        return known[name]
    # What looks like a path is left to the reader, which can say why it cannot be opened.
    if path.suffix or len(path.parts) > 1 or os.path.lexists(path):
        return path
    hint = suggestion(name, known) or f" The examples are: {', '.join(known)}."
    raise FileError(text, f"There is no such file or example.{hint}")


def _paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.bayesnet"))}
