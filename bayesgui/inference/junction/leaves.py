"""Leaves: where tables and findings enter the tree, and where beliefs are read."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from bayesgui.inference.factors import aligned
from bayesgui.inference.junction.branches import Branch
from bayesgui.inference.junction.messages import WIDEST, Message, Tick, least_positive
from bayesgui.inference.logarithms import log_sum, logs_of, scaled
from bayesgui.model.arrays import Floats


class Leaf(Message):
    """The product of some tables and findings, and the message that this sends into the tree.

    The product's axes are the variables that only this leaf holds, then those of `incoming`.
    """

    def attach(
        self,
        branch: Branch,
        incoming: Message,
        sizes: Sequence[int],
        out: Floats,
        membership: Callable[..., Floats],
    ) -> None:
        """`out` receives the unnormalised beliefs in the variables that the leaf owns."""
        self.owned = branch.owned
        self._axes = [*sorted(branch.variables - branch.scope), *incoming.variables]
        self._shape = [sizes[variable] for variable in self._axes]
        self._out = out
        self._tables: dict[int, Floats] = {}
        self._findings: dict[int, tuple[Floats, float]] = {}
        self._base: tuple[Floats, float] | None = None
        self._product = np.empty(self._shape)
        self._product_spread = 0.0
        self._rows = self._product.reshape(-1, incoming.values.size)
        self._column = incoming.values.reshape(-1)
        self._ones = np.ones(len(self._rows))
        self._growth = math.log(self._product.size)
        self._moves = [incoming.variables.index(variable) for variable in self.variables]
        self._reader = None
        if self.owned and len(self._axes) > 1:
            self._reader = membership(tuple(self._shape), tuple(map(self._axes.index, self.owned)))

    def set_table(self, index: int, variables: Sequence[int], values: Floats) -> None:
        self._tables[index] = aligned(values, variables, self._axes)
        self._base = None

    def set_finding(self, variable: int, weights: Floats | None) -> None:
        if weights is None:
            self._findings.pop(variable, None)
        else:
            axis = self._axes.index(variable)
            spread = max([abs(math.log(w)) for w in weights.tolist() if w], default=0.0)
            column = weights.reshape([-1] + [1] * (len(self._axes) - 1 - axis))
            self._findings[variable] = column, spread

    def send(self, tick: Tick) -> None:
        if self._base is None:
            self._base = self._multiply_tables()
        product, spread = self._base
        for _, more in self._findings.values():
            spread += more
        self._product_spread = spread = spread + self._growth
        if spread > WIDEST:
            hidden = tuple(range(len(self._axes) - len(self.variables)))
            self.store_logs(log_sum(self._logs(), hidden).transpose(self._moves), 0.0)
            return
        if self.owned:
            self._product[...] = product
            for weights, _ in self._findings.values():
                self._product *= weights
            product = self._product
        if len(self._axes) > len(self.variables):
            product = self._ones.dot(product.reshape(self._rows.shape))
        self.values[...] = product.reshape(
            self._shape[len(self._shape) - len(self._moves) :]
        ).transpose(self._moves)
        self.log_scale, self.spread, self.tight, self.fresh = 0.0, spread, False, True

    def read(self, incoming: Message) -> None:
        """Write the beliefs. Both of the leaf's messages must be fresh."""
        if self._product_spread + incoming.spread > WIDEST:
            incoming.tighten()
        if self._product_spread + incoming.spread > WIDEST:
            joint, _ = scaled(self._logs() + incoming.logs())
        else:
            joint = self._rows * self._column
        if self._reader is None:
            self._out[:] = joint.ravel()
        else:
            self._reader.dot(joint.ravel(), self._out)

    def log_gradient(self, incoming: Message, index: int, variables: Sequence[int]) -> Floats:
        """The log of everything in the tree but one table, summed onto that table's variables."""
        others = tuple(axis for axis, v in enumerate(self._axes) if v not in variables)
        logs = log_sum(self._logs(without=index) + incoming.logs(), others)
        kept = [variable for variable in self._axes if variable in variables]
        return aligned(logs, kept, variables) + incoming.log_scale

    def _multiply_tables(self) -> tuple[Floats, float]:
        """The product, and its spread, which is infinite if floats cannot hold it."""
        product, *others = self._tables.values() or [np.ones(self._shape)]
        try:
            with np.errstate(under="raise", over="raise"):
                for table in others:
                    product = product * table
        except FloatingPointError:
            return product, math.inf
        return product, max(-math.log(least_positive(product) or 1), math.log(product.max() or 1))

    def _logs(self, without: int | None = None) -> Floats:
        parts = [table for index, table in self._tables.items() if index != without]
        parts += [weights for weights, _ in self._findings.values()]
        total = np.zeros(self._shape)
        for part in parts:
            total += logs_of(part)
        return total


def membership_matrix(shape: tuple[int, ...], axes: tuple[int, ...]) -> Floats:
    """For each state along each of the axes, a row with 1 in the cells that belong to it."""
    states = np.indices(shape).reshape(len(shape), -1)
    rows = [np.arange(shape[axis])[:, None] == states[axis] for axis in axes]
    return np.concatenate(rows, dtype=np.float64)
