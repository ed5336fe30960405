"""Opening and saving a model in any format."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from bayesgui.formats import native
from bayesgui.formats.atomic import atomic_write
from bayesgui.formats.examples import locate
from bayesgui.formats.text import read_bytes
from bayesgui.model.errors import FileError, Notice
from bayesgui.model.network import Network
from bayesgui.model.progress import Progress, silent
from bayesgui.model.snapshot import Model


class Format(NamedTuple):
    name: str
    extensions: tuple[str, ...]


NATIVE = Format("bayesgui", (".bayesnet",))
FORMATS = (NATIVE,)


def read_model(
    path: str | os.PathLike[str], progress: Progress = silent
) -> tuple[Model, list[str]]:
    """The model, and a sentence for each thing that was repaired or left out."""
    return native.loads(read_bytes(path), path, progress), []


def write_model(
    model: Model, path: str | os.PathLike[str], progress: Progress = silent
) -> list[str]:
    """Save in the format of the extension. Returns what had to be renamed or left out."""
    if Path(path).suffix.lower() not in NATIVE.extensions:
        raise FileError(path, "The name must end in .bayesnet.")
    data = native.dumps(model, progress)
    with atomic_write(path) as file:
        file.write(data)
    return []


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model file, or a bundled example by its name."""
    model, notices = read_model(locate(path))
    _warn(notices)
    return model


def save(model: Model | Network, path: str | os.PathLike[str]) -> None:
    """Save a model, or just a network, in the format of the extension."""
    _warn(write_model(Model(model) if isinstance(model, Network) else model, path))


def _warn(notices: Iterable[str]) -> None:
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=3)
