"""Users' arrays and frames as the library's rows."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._abi import Floats, is_viewable
from ._arrays import as_floats
from ._frames import as_frame
from ._stored import SLAB_BYTES, Stored, is_stored

Table = Floats | Stored

# How the library's messages point at a cell or a column.
_CELL = re.compile(r"\b(?P<table>\w+)\[(?P<row>\d+), (?P<column>\d+)\]")
_COLUMN = re.compile(r"\bcolumn (?P<column>\d+) of (?P<table>\w+)")


def as_table(values: Any, name: str = "X", *, flat: bool = False) -> Table:
    """Rows by columns, from anything array-like; with `flat`, 1-D values make one column."""
    if type(values) is np.ndarray and values.ndim == 2 and is_viewable(values):
        return values
    table = _as_array(values, name)
    if flat and len(table.shape) == 1:
        if not isinstance(table, Stored):
            return table[:, np.newaxis]
        table.shape += (1,)
    if len(table.shape) != 2:
        raise ValueError(
            f"{name} must be 2-D, with a row for each sample, but its shape is {table.shape}. "
            "Reshape your data: reshape(-1, 1) makes one column and reshape(1, -1) one row."
        )
    return table


def _as_array(values: Any, name: str) -> Table:
    if isinstance(values, Stored):
        return values
    if frame := as_frame(values, name):
        return frame.numbers
    return Stored(values, name) if is_stored(values) else as_floats(values, name)


class Rows:
    """Variables, and optionally criteria and weights, checked to have the same rows."""

    def __init__(self, x: Any, y: Any = None, weights: Any = None) -> None:
        self.frames = {"x": as_frame(x, "X"), "y": as_frame(y, "y")}
        self.x = as_table(self.frames["x"] or x)
        self.count = self.x.shape[0]
        criteria = None if y is None else _as_array(self.frames["y"] or y, "y")
        self.flat_y = criteria is not None and len(criteria.shape) == 1
        self.y = None if y is None else self._beside_x(criteria, "y")
        if weights is not None and isinstance(weights, int | float | np.number):
            weights = np.broadcast_to(float(weights), self.count)
        self.weights = None if weights is None else self._beside_x(weights, "sample_weight")
        if self.weights is not None and self.weights.shape[1] != 1:
            raise ValueError(f"sample_weight must be 1-D, but its shape is {self.weights.shape}")
        self.tables = (self.x, self.y, self.weights)
        self.stored = [table for table in self.tables if isinstance(table, Stored)]

    def _beside_x(self, values: Any, name: str) -> Table:
        table = as_table(values, name, flat=True)
        if table.shape[0] != self.count:
            raise ValueError(f"X has {self.count} rows, but {name} has {table.shape[0]}")
        return table

    @property
    def out_of_core(self) -> bool:
        """Whether the rows may be more than memory holds."""
        return bool(self.stored) or isinstance(self.x, np.memmap)

    def slab(self, rows: slice) -> list[Floats | None]:
        """One span of x, y and the weights, in memory."""
        return [None if table is None else table[rows] for table in self.tables]

    def span_from(self, first: int, most: int) -> slice:
        """As many rows as can be read at once, up to `most`."""
        stops = (table.slab_around(first).stop for table in self.stored)
        return slice(first, min(first + most, self.count, *stops))

    def spans(self, *, small: bool = False) -> Iterator[slice]:
        """Slices that cover the rows, each readable at once; with `small`, cheap to copy too."""
        if not self.stored and not (small and self.count):
            yield slice(0, self.count)
            return
        row_bytes = max(1, self.x.shape[1] * self.x.dtype.itemsize)
        most = max(1, SLAB_BYTES // row_bytes) if small else self.count
        span = slice(0, 0)
        while span.stop < self.count:
            yield (span := self.span_from(span.stop, most))

    def locate(self, error: ValueError, first_row: int = 0) -> None:
        """Add a column's label to the library's message, whose rows count from `first_row`."""
        message = _CELL.sub(
            lambda cell: f"{cell['table']}[{first_row + int(cell['row'])}, {cell['column']}]",
            str(error),
        )
        place = _CELL.search(message) or _COLUMN.search(message)
        if place and (frame := self.frames.get(place["table"])):
            label, _ = dict(enumerate(frame.variables)).get(int(place["column"]), (None, None))
            message += "" if label is None else f" (column {label!r})"
        error.args = (message,)
