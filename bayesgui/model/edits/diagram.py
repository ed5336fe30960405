"""Edits that change only the drawing."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from bayesgui.model.diagram import Note, Point
from bayesgui.model.snapshot import Model


def move(model: Model, positions: Mapping[str, Point]) -> Model:
    return _redrawn(model, positions={**model.diagram.positions, **positions})


def shift(model: Model, names: Iterable[str], notes: Iterable[int], dx: float, dy: float) -> Model:
    """Move cards, and notes by their index, all by the same amount."""

    def shifted(point: Point) -> Point:
        return Point(point.x + dx, point.y + dy)

    diagram, moving = model.diagram, set(notes)
    return _redrawn(
        model,
        positions={**diagram.positions, **{n: shifted(diagram.positions[n]) for n in names}},
        notes=tuple(
            note._replace(position=shifted(note.position)) if index in moving else note
            for index, note in enumerate(diagram.notes)
        ),
    )


def set_colour(model: Model, names: Collection[str], colour: str | None) -> Model:
    colours = {name: old for name, old in model.diagram.colours.items() if name not in names}
    return _redrawn(model, colours=colours | (dict.fromkeys(names, colour) if colour else {}))


def set_collapsed(model: Model, names: Collection[str], collapsed: bool) -> Model:
    before = model.diagram.collapsed
    return _redrawn(model, collapsed=before.union(names) if collapsed else before.difference(names))


def add_notes(model: Model, notes: Iterable[Note]) -> Model:
    return _redrawn(model, notes=(*model.diagram.notes, *notes))


def change_notes(model: Model, changed: Mapping[int, Note | None]) -> Model:
    """Replace notes by their index, and remove those that map to None."""
    notes = (changed.get(index, note) for index, note in enumerate(model.diagram.notes))
    return _redrawn(model, notes=tuple(note for note in notes if note is not None))


def _redrawn(model: Model, **changes: Any) -> Model:
    return replace(model, diagram=replace(model.diagram, **changes))
