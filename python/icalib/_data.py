"""Rows as an ``ica_data``: viewed where they lie, or delivered by a reader."""

from ctypes import c_char
from functools import partial
from typing import Any, Self

import numpy as np

from ._abi import ELEMENT_TYPES, ReadCallback, lib, views
from ._context import Context
from ._rows import Rows


class Data:
    """An ``ica_data``. Inside ``with``, an error about one of its columns gains its label."""

    _free = lib.ica_data_free
    handle = None

    def __init__(self, rows: Rows, context: Context) -> None:
        self._rows = rows
        self._raised = context.raised
        if not rows.stored:
            self.handle = context.make(lib.ica_data_new, *views(rows.tables))
            return
        # The library judges the rank by the type, so float64 weights must not widen it.
        dtype = np.result_type(rows.x.dtype, (rows.x if rows.y is None else rows.y).dtype)
        self._reader = ReadCallback(context.guard(partial(_read, rows, dtype)))
        criteria = 0 if rows.y is None else rows.y.shape[1]
        layout = (ELEMENT_TYPES[dtype], rows.x.shape[1], criteria, rows.weights is not None)
        self.handle = context.make(lib.ica_data_from_reader, self._reader, None, *layout)

    def __del__(self) -> None:
        self._free(self.handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, ValueError) and not self._raised:
            self._rows.locate(error)


def _read(rows: Rows, dtype: np.dtype[Any], _user: int, block: Any, delivered: Any) -> None:
    """The ``ica_read_fn`` for stored rows."""
    block = block.contents
    if block.first_row >= rows.count:
        delivered[0] = 0
        return
    span = rows.span_from(block.first_row, block.capacity)
    for address, values in zip((block.x, block.y, block.weights), rows.slab(span), strict=True):
        if values is not None:
            memory = (c_char * (values.size * dtype.itemsize)).from_address(address)
            np.frombuffer(memoryview(memory), dtype).reshape(values.shape)[...] = values
    delivered[0] = span.stop - span.start
