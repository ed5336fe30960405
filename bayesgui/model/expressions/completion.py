"""What could be typed at the cursor of an unfinished question or formula."""

from collections.abc import Sequence
from typing import NamedTuple

from bayesgui.model.expressions.parser import NAMED_FUNCTIONS
from bayesgui.model.expressions.scope import Scope, lag_suffix
from bayesgui.model.expressions.tokens import Sort, Token, folded, spelled, tokenize
from bayesgui.model.node import Node

MOST = 50
_LONGEST_NAME = 12  # in tokens


class Completion(NamedTuple):
    """`insert` takes the place of `text[start:end]`. `label` is what the list shows."""

    label: str
    insert: str
    start: int
    end: int


def completions(text: str, cursor: int, scope: Scope) -> list[Completion]:
    """States after “Node =” and in “in {…}”, and nodes elsewhere. The best come first."""
    typed = text[:cursor]
    tokens = tokenize(typed)
    last = tokenize(text[cursor:])[0]
    is_inside_word = last.is_plain and last.start == 0 and typed[-1:].isalnum()
    end = cursor + last.end * is_inside_word
    # A name may hold spaces and signs, so what has been typed of it may be several tokens long.
    for at in range(max(0, len(tokens) - _LONGEST_NAME), len(tokens)):
        before = tokens[at - 1] if at else None
        if before and (before.is_plain or before.sort == Sort.QUOTED or before.key in ")]}"):
            continue
        start = tokens[at].start
        stem = folded(typed[start:]).lstrip("\"'“‘`")
        choices = _choices(typed, tokens, at, scope)
        found = [choice for choice in choices if folded(choice[0]).startswith(stem)]
        if at == len(tokens) - 2 and tokens[at].is_plain:
            found += [choice for choice in choices if folded(choice[0]).find(stem) > 0]
        if found and (at or tokens[0].key != "p" or len(tokens) == 2):
            end += start < cursor and typed[start] == '"' and text[end : end + 1] == '"'
            return [Completion(label, insert, start, end) for label, insert in found[:MOST]]
    return []


def _choices(text: str, tokens: Sequence[Token], at: int, scope: Scope) -> list[tuple[str, str]]:
    def states(node: Node) -> list[tuple[str, str]]:
        return [(state, spelled(state, state=True)) for state in node.states]

    if (compared := _compared_node(text, tokens, at, scope)) is not None:
        return states(compared)
    choices = [
        (name + lag_suffix(link), spelled(name) + lag_suffix(link))
        for link, node in scope.nodes.items()
        for name in dict.fromkeys((node.label, node.name))
    ]
    if scope.owner is None:
        return choices
    own = states(scope.owner) if at and tokens[at - 1].key in ("then", "else") else []
    return [*own, *choices, *((name, f"{name}(") for name in NAMED_FUNCTIONS), ("if", "if ")]


def _compared_node(text: str, tokens: Sequence[Token], at: int, scope: Scope) -> Node | None:
    """The node whose state is due at this token."""
    keys = [token.key for token in tokens[:at]]
    stop = at - 1
    if keys[-1:] not in (["="], ["!="]):
        opened = max((index for index, key in enumerate(keys) if key in ("{", "}")), default=0)
        if keys[opened - 1 : opened + 1] != ["in", "{"]:
            return None
        stop = opened - 1 - (keys[opened - 2] == "not")
    if keys[max(0, stop - 5) : stop - 2] == ["[", "t", "-"]:
        stop -= 5
    for start in range(max(0, stop - _LONGEST_NAME), stop):
        for match in scope.names.matches(text, tokens, start):
            if match.stop == stop:
                return next(n for n in scope.nodes.values() if n.name == match.meanings[0])
    return None
