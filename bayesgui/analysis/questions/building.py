"""Putting the text of a question together from picked nodes."""

from typing import Literal

from bayesgui.model.expressions.parser import OPENINGS
from bayesgui.model.expressions.tokens import tokenize

Place = Literal["asked", "given", "or"]


def with_item(text: str, item: str, place: Place) -> str:
    """The question with one more thing asked or given, or with an alternative to its last part.

    >>> with_item(with_item("", "Sky = sun", "given"), "Wet", "asked")
    'P(Wet | Sky = sun)'
    >>> with_item("P(Wet | Sky = sun)", "Hose = on", "or")
    'P(Wet | Sky = sun or Hose = on)'
    """
    asked, given = _sides(text)
    is_given = place == "given" or (place == "or" and bool(given))
    side = given if is_given else asked
    side = f"{side}{' or ' if place == 'or' else ', '}{item}" if side else item
    asked, given = (asked, side) if is_given else (side, given)
    return f"P({asked} | {given})" if given else f"P({asked})"


def enclosed(text: str) -> str:
    """Inside P( ), which a user may leave out or leave open.

    >>> enclosed("(a or b) | c"), enclosed("P(a | (b or c)")
    ('P((a or b) | c)', 'P(a | (b or c))')
    """
    text = text.strip()
    keys = [token.key for token in tokenize(text)]
    if not _is_wrapped(keys):
        return f"P({text})"
    return text + ")" * (keys.count("(") == keys.count(")") + 1)


def _is_wrapped(keys: list[str]) -> bool:
    return keys[0] in OPENINGS and keys[1] == "("


def _sides(text: str) -> tuple[str, str]:
    text = enclosed(text)
    _, opening, *inner, closing, _ = tokenize(text) if text[-1] == ")" else tokenize(text + ")")
    bar = next((token for token in inner if token.key == "|"), closing)
    sides = text[opening.end : bar.start], text[bar.end : closing.start]
    return sides[0].strip(" ,"), sides[1].strip(" ,")
