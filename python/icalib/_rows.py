"""Users' arrays as the library's rows: viewed where they lie, or read a slab at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array

from ._abi import ELEMENT_TYPES, Floats, Matrix, ReadCallback, is_viewable, lib, view
from ._context import Context

_SLAB_BYTES = 4 << 20
_LARGEST_CHUNK_BYTES = 64 << 20


class Stored:
    """An array that stays where it is stored, and is read by slicing rows."""

    def __init__(self, source: Any, name: str) -> None:
        self.source = source
        self.name = name
        self.shape: tuple[int, ...] = tuple(source.shape)
        self.dtype: np.dtype[Any] = _in_memory(source[0 : min(1, self.shape[0])], name).dtype

    def __getitem__(self, rows: slice) -> Floats:
        slab = _in_memory(self.source[rows], self.name)
        wanted = (rows.stop - rows.start, *self.source.shape[1:])
        if slab.shape != wanted:
            raise ValueError(
                f"{self.name}[{rows.start}:{rows.stop}] has the shape {slab.shape}, not {wanted}"
            )
        return slab.reshape(wanted[0], -1)

    def slab_rows(self) -> int:
        """How many rows to read at once: whole chunks, since a part costs as much to unpack."""
        row_bytes = max(1, self.shape[1] * self.dtype.itemsize)
        rows = max(1, _SLAB_BYTES // row_bytes)
        chunk = (getattr(self.source, "chunks", None) or (1,))[0]
        if not isinstance(chunk, int):
            return rows
        return min(max(rows - rows % chunk, chunk), _LARGEST_CHUNK_BYTES // row_bytes)


Table = Floats | Stored


def _is_stored(values: Any) -> bool:
    if isinstance(values, np.ndarray):
        return isinstance(values, np.memmap) and values.ndim > 0 and not is_viewable(values)
    in_memory = any(hasattr(values, mark) for mark in ("columns", "iloc", "__dlpack__"))
    sliceable = hasattr(values, "__getitem__") and len(getattr(values, "shape", ())) > 0
    return sliceable and not in_memory and not issparse(values)


def _in_memory(values: Any, name: str) -> Floats:
    """An array of floats, copied only if the library could not read it as it is."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(values.mask, np.nan, values.data)
    if type(values) in (np.ndarray, np.memmap) and is_viewable(values):
        viewable: Floats = values
        return viewable
    single = getattr(values, "dtype", None) == np.dtype(np.float32).newbyteorder()
    try:
        converted: Floats = check_array(
            values,
            dtype=np.float32 if single else [np.float64, np.float32],
            ensure_all_finite=False,
            ensure_2d=False,
            allow_nd=True,
            ensure_min_samples=0,
            ensure_min_features=0,
            input_name=name,
        )
    except (TypeError, ValueError) as error:
        if not hasattr(values, "select_dtypes"):
            raise
        others = [label for label, kind in values.dtypes.items() if kind.kind not in "biuf"]
        raise ValueError(f"{name} has columns that are not numbers: {others}") from error
    return np.require(converted, requirements="A")


def as_table(values: Any, name: str = "X", *, flat: bool = False) -> Table:
    """Rows by columns, from anything array-like; with `flat`, 1-D values make one column."""
    if type(values) is np.ndarray and values.ndim == 2 and is_viewable(values):
        return values
    if isinstance(values, Stored):
        return values
    table = Stored(values, name) if _is_stored(values) else _in_memory(values, name)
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


def column_names(values: Any) -> list[str] | None:
    """The names in a DataFrame or a named Series, if they are all text."""
    if hasattr(values, "columns"):
        names = list(values.columns)
    elif hasattr(values, "iloc"):
        names = [values.name]
    else:
        return None
    return names if all(isinstance(name, str) for name in names) else None


class Rows:
    """Variables, and optionally criteria and weights, checked to have the same rows."""

    def __init__(self, x: Any, y: Any = None, weights: Any = None) -> None:
        self.x = as_table(x)
        self.count = self.x.shape[0]
        self.y = None if y is None else self._beside_x(y, "y")
        if isinstance(weights, int | float | np.number):
            weights = np.broadcast_to(float(weights), self.count)
        self.weights = None if weights is None else self._beside_x(weights, "sample_weight")
        if self.weights is not None and self.weights.shape[1] != 1:
            raise ValueError(f"sample_weight must be 1-D, but its shape is {self.weights.shape}")
        self.tables = (self.x, self.y, self.weights)
        self._stored = [table for table in self.tables if isinstance(table, Stored)]

    def _beside_x(self, values: Any, name: str) -> Table:
        table = as_table(values, name, flat=True)
        if table.shape[0] != self.count:
            raise ValueError(f"X has {self.count} rows, but {name} has {table.shape[0]}")
        return table

    @property
    def out_of_core(self) -> bool:
        """Whether the rows may be more than memory holds."""
        return bool(self._stored) or isinstance(self.x, np.memmap)

    def _slab_rows(self) -> int:
        return min(table.slab_rows() for table in self._stored)

    def slab(self, rows: slice) -> list[Floats | None]:
        """These rows of x, y and the weights, in memory."""
        return [None if table is None else table[rows] for table in self.tables]

    def spans(self) -> list[slice]:
        """Consecutive slices that cover the rows, each small enough to read at once."""
        if not self._stored:
            return [slice(0, self.count)]
        step = self._slab_rows()
        return [slice(row, min(row + step, self.count)) for row in range(0, self.count, step)]

    @contextmanager
    def opened(self, context: Context) -> Iterator[c_void_p]:
        """The rows as an ``ica_data``."""
        if self._stored:
            reader = _Reader(self, self._slab_rows())
            callback = ReadCallback(context.guard(reader.read))
            criteria = 0 if self.y is None else self.y.shape[1]
            layout = (ELEMENT_TYPES[reader.dtype], self.x.shape[1], criteria)
            weighted = self.weights is not None
            data = context.make(lib.ica_data_from_reader, callback, None, *layout, weighted)
        else:
            data = context.make(lib.ica_data_new, *views(self.tables))
        try:
            yield data
        finally:
            lib.ica_data_free(data)


def views(arrays: Any) -> list[Matrix | None]:
    """A view of each array, with None for None."""
    return [None if array is None else view(array) for array in arrays]


class _Reader:
    """Fills the library's blocks from the slab that holds their first row."""

    def __init__(self, rows: Rows, slab_rows: int) -> None:
        self._rows = rows
        self._slab_rows = slab_rows
        self._span = slice(0, 0)
        self._slab: list[Floats | None] = []
        # The library judges the rank by the type, so float64 weights must not widen it.
        self.dtype = np.result_type(rows.x.dtype, (rows.x if rows.y is None else rows.y).dtype)

    def read(self, _user: int, block: Any, delivered: Any) -> None:
        block = block.contents
        first = block.first_row
        if first >= self._rows.count:
            delivered[0] = 0
            return
        if not self._span.start <= first < self._span.stop:
            self._span = slice(first, min(first + self._slab_rows, self._rows.count))
            self._slab.clear()  # so that two slabs are never held at once
            self._slab = self._rows.slab(self._span)
        count = min(block.capacity, self._span.stop - first)
        for address, values in zip((block.x, block.y, block.weights), self._slab, strict=True):
            if values is not None:
                part = values[first - self._span.start :][:count]
                self._room(address, part.shape)[...] = part
        delivered[0] = count

    def _room(self, address: int, shape: tuple[int, ...]) -> NDArray[Any]:
        memory = (c_char * (shape[0] * shape[1] * self.dtype.itemsize)).from_address(address)
        return np.frombuffer(memoryview(memory), self.dtype).reshape(shape)
