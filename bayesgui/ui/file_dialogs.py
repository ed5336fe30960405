"""Asking for a file, starting where the user last was."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QFileDialog, QWidget

from bayesgui.formats.suffixes import DATA_SUFFIXES, FASTA_SUFFIXES
from bayesgui.ui.state.settings import last_folder, remember_folder
from bayesgui.ui.widgets.messages import ask


class FileKind(NamedTuple):
    name: str
    extensions: Sequence[str]
    """With their dots. The first is the one to save with."""


DATA_KIND = FileKind("Data", DATA_SUFFIXES)
SEQUENCE_KIND = FileKind("FASTA", FASTA_SUFFIXES)
CSV_KIND = FileKind("Table for a spreadsheet", (".csv", ".tsv"))


def choose_to_open(parent: QWidget, title: str, kinds: Sequence[FileKind]) -> Path | None:
    filters = ";;".join([*map(_filter, kinds), "All files (*)"])
    name, _ = QFileDialog.getOpenFileName(parent, title, str(last_folder()), filters)
    if not name:
        return None
    remember_folder(Path(name).parent)
    return Path(name)


def choose_to_save(
    parent: QWidget, title: str, stem: str, kinds: Sequence[FileKind]
) -> Path | None:
    """The path ends in an extension of one of the kinds: the typed one, else the chosen kind's."""
    filters = {_filter(kind): kind.extensions[0] for kind in kinds}
    stem = re.sub(r'[\\/:*?"<>|]', "_", stem)
    suggested = last_folder() / (stem + kinds[0].extensions[0] * (len(kinds) == 1))
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(filters))
    if not name:
        return None
    path = Path(name)
    if not any(path.suffix.lower() in extensions for _, extensions in kinds):
        # The dialog asked about the name as typed, not about this one.
        path = Path(name + filters.get(chosen, kinds[0].extensions[0]))
        if path.exists() and not ask(
            parent, f"Replace {path.name}?", "It already exists.", "Replace"
        ):
            return None
    remember_folder(path.parent)
    return path


def _filter(kind: FileKind) -> str:
    name, extensions = kind
    return f"{name} ({' '.join(f'*{extension}' for extension in extensions)})"
