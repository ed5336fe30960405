"""Tables that are computed from a formula over the parents."""

import math
from collections.abc import Sequence

import numpy as np

from bayesgui.model.arrays import Floats, check_table_size
from bayesgui.model.definition import Kind
from bayesgui.model.errors import InvalidModel, TooLarge, suggestion
from bayesgui.model.expressions.evaluation import States, close, evaluate, every_combination
from bayesgui.model.expressions.parser import parse_formula
from bayesgui.model.expressions.scope import Scope
from bayesgui.model.expressions.tokens import ExpressionError, folded
from bayesgui.model.expressions.tree import Cases, Expression, Label, Variable, parts
from bayesgui.model.node import Node
from bayesgui.model.quantities import spans_of, truth_of, yes_state
from bayesgui.model.tables import Table, Utilities

MAX_VALUES = 10_000
"""How many different values one result of a chance node's formula may take."""
MAX_WORK = 2**30

Outcome = str | bool | float


class MissingStates(ExpressionError):
    """The formula gives values that have no state. With `states` instead, it would work."""

    states: tuple[str, ...] = ()


def evaluate_formula(text: str, node: Node, parents: Sequence[Node]) -> Table | Utilities:
    """The node's table. `parents` has a node for each link of the stage that is being defined.

    Only the node's name, kind, states, spans and links are read, so its numbers may be anything.
    """
    if node.kind == Kind.DECISION:
        raise InvalidModel(f"{node.name} is a decision, so it has no formula.")
    formula = _Formula(text, node, parents)
    if node.kind == Kind.UTILITY:
        return Utilities(formula.defined(evaluate(formula.root, formula.states)), formula=text)
    codes = formula.defined(formula.codes(formula.root)).astype(np.intp)
    used = np.flatnonzero(np.bincount(codes.ravel()))
    outcomes = [formula.outcomes[code] for code in used]
    matched = _matching_states(node, outcomes)
    if None in matched:
        first = matched.index(None)
        outcome, where = outcomes[first], formula.sources[used[first]]
        hint = suggestion(outcome, node.states) if isinstance(outcome, str) else ""
        error = MissingStates(
            f"{formula.subject(codes == used[first])} gives “{_name(outcome)}”, and "
            f"{node.label} has no such state.{hint}",
            text,
            where.start,
            where.end,
        )
        error.states = _needed_states(node, outcomes, matched)
        raise error
    state_of = np.zeros(len(formula.outcomes), np.intp)
    state_of[used] = np.array(matched)
    return Table(state_of[codes][..., None] == np.arange(len(node.states)), formula=text)


class _Formula:
    def __init__(self, text: str, node: Node, parents: Sequence[Node]) -> None:
        self.text = text
        self.scope = Scope.of_formula(node, parents)
        self.root = parse_formula(text, self.scope).expression
        self.shape = tuple(len(parent.states) for parent in parents)
        check_table_size(node.name, (*self.shape, len(node.states) or 1))
        rows = math.prod(self.shape)
        if (work := _steps(self.root) * rows) > MAX_WORK:
            raise TooLarge(
                f"The formula of {node.name} would take {work:,} steps for its {rows:,} rows, and "
                f"the limit is {MAX_WORK:,}. Split it between several nodes."
            )
        self.states: States = every_combination(
            dict(zip(self.scope.nodes, self.shape, strict=True))
        )
        self.outcomes: list[Outcome] = []
        self.sources: list[Expression] = []

    def codes(self, expression: Expression) -> Floats:
        """For each combination of parents, the place of its result in `outcomes`."""
        outcomes: Sequence[Outcome]
        match expression:
            case Cases(conditions=conditions, values=values):
                codes, is_open = np.array(np.nan), np.array(True)
                for condition, then in zip(conditions, values, strict=False):
                    truth = evaluate(condition, self.states)
                    codes = np.where(is_open & (truth == 1), self.codes(then), codes)
                    is_open = is_open & (truth == 0)
                return np.where(is_open, self.codes(values[-1]), codes)
            case Label():
                outcomes, codes = [expression.state], np.zeros(())
            case Variable(link=link):
                outcomes, codes = (
                    self._passed_on(self.scope.nodes[link]),
                    self.states[link].astype(float),
                )
            case _:
                value = evaluate(expression, self.states)
                distinct = np.unique(value[~np.isnan(value)])
                if len(distinct) > MAX_VALUES:
                    raise TooLarge(
                        f"The formula takes {len(distinct):,} different values, and the limit is "
                        f"{MAX_VALUES:,}. Round its result."
                    )
                outcomes = [bool(v) if expression.is_truth else float(v) for v in distinct]
                codes = np.where(np.isnan(value), np.nan, np.searchsorted(distinct, value))
        first = len(self.outcomes)
        self.outcomes += outcomes
        self.sources += [expression] * len(outcomes)
        return codes + first

    def defined(self, values: Floats) -> Floats:
        values = np.broadcast_to(values, self.shape)
        if np.isnan(values).any():
            raise ExpressionError(
                f"{self.subject(np.isnan(values))} has no value: it divides by zero, takes an "
                "impossible root or logarithm, or overflows.",
                self.text,
                self.root.start,
                self.root.end,
            )
        return values

    def subject(self, rows: np.typing.NDArray[np.bool]) -> str:
        """The start of a sentence about the first of these combinations."""
        row = np.unravel_index(np.argmax(rows), self.shape) if self.shape else ()
        pairs = zip(self.scope.nodes.items(), row, strict=True)
        given = ", ".join(f"{link} = {node.states[state]}" for (link, node), state in pairs)
        return f"For {given}, the formula" if given else "The formula"

    def _passed_on(self, parent: Node) -> Sequence[Outcome]:
        """A parent as the result passes on its state: by name if it can, else by what it means."""
        assert self.scope.owner is not None
        if set(parent.states) <= set(self.scope.owner.states):
            return parent.states
        middles = [span.low / 2 + span.high / 2 if span else math.nan for span in spans_of(parent)]
        if all(map(math.isfinite, middles)):
            return middles
        if (yes := yes_state(parent)) is not None:
            return [yes == 0, yes == 1]
        return parent.states


def _steps(expression: Expression) -> int:
    return 1 + sum(map(_steps, parts(expression)))


def _matching_states(node: Node, outcomes: Sequence[Outcome]) -> list[int | None]:
    low, high = np.array([span or (math.nan, math.nan) for span in spans_of(node)]).T
    by_name = {folded(state): index for index, state in enumerate(node.states)}
    by_name |= {state: index for index, state in enumerate(node.states)}
    truths = [truth_of(state) for state in node.states]

    def match(outcome: Outcome) -> int | None:
        if isinstance(outcome, str):
            return by_name.get(outcome, by_name.get(folded(outcome)))
        if isinstance(outcome, bool) and truths.count(outcome) == 1:
            return truths.index(outcome)
        with np.errstate(invalid="ignore"):
            at_low, at_high = (np.isfinite(end) & close(end, float(outcome)) for end in (low, high))
        inside = ((low < outcome) | at_low) & (outcome < high) & ~at_high
        # An interval takes its upper end only if no other state does.
        return next((int(m.argmax()) for m in (at_low & at_high, inside, at_high) if m.any()), None)

    return [match(outcome) for outcome in outcomes]


def _needed_states(
    node: Node, outcomes: Sequence[Outcome], matched: Sequence[int | None]
) -> tuple[str, ...]:
    """A state for each value: yes before no, numbers in order, and names as they were written."""

    def place(pair: tuple[Outcome, int | None]) -> tuple[int, float]:
        outcome = pair[0]
        if isinstance(outcome, bool):
            return 0, not outcome
        return (2, 0) if isinstance(outcome, str) else (1, outcome)

    pairs = sorted(zip(outcomes, matched, strict=True), key=place)
    return tuple(dict.fromkeys(_name(o) if s is None else node.states[s] for o, s in pairs))


def _name(outcome: Outcome) -> str:
    if isinstance(outcome, bool):
        return "yes" if outcome else "no"
    return outcome if isinstance(outcome, str) else f"{outcome:.14g}"
