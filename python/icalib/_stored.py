"""Arrays that stay where they are stored, and are read a slab of rows at a time."""

import os
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import isnan, prod
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ._abi import Floats, is_viewable
from ._arrays import as_floats

# Enough rows that Python's cost for each read is small beside the library's work on them.
SLAB_BYTES = 4 << 20

# Part of a chunk costs as much to unpack or compute as all of it, so a slab holds whole chunks.
# Chunks of a few columns and all the rows would make that the whole array, hence these limits.
_MOST_BYTES_TO_UNPACK = 64 << 20
_MOST_BYTES_TO_COMPUTE = 1 << 30  # eight of Dask's default chunks, side by side


def is_stored(values: Any) -> bool:
    """Whether to read an array by slices, rather than convert it whole."""
    if isinstance(values, np.ndarray):
        return isinstance(values, np.memmap) and values.ndim > 0 and not is_viewable(values)
    sliceable = hasattr(values, "__getitem__") and len(getattr(values, "shape", ())) > 0
    return sliceable and not hasattr(values, "__dlpack__") and not issparse(values)


class Stored:
    """Gives rows from the one slab that it holds, and reads the next when it is asked for."""

    def __init__(self, source: Any, name: str) -> None:
        self._source = source
        self._name = name
        self.shape: tuple[int, ...] = tuple(source.shape)
        if any(map(isnan, self.shape)):
            raise ValueError(f"{name} has an unknown shape: call its compute_chunk_sizes()")
        dtype = getattr(source, "dtype", None)
        sample = (
            np.empty(0, dtype) if isinstance(dtype, np.dtype) else source[0 : min(1, self.shape[0])]
        )
        self.dtype: np.dtype[Any] = as_floats(sample, name).dtype
        chunk_rows = (getattr(source, "chunks", None) or (1,))[0]
        row_bytes = max(1, prod(self.shape[1:]) * self.dtype.itemsize)
        self._starts = _slab_starts(self.shape[0], row_bytes, chunk_rows)
        self._held: tuple[slice, Floats] | None = None

    def slab_around(self, row: int) -> slice:
        """The rows that are read together with this one."""
        following = bisect_right(self._starts, row)
        stop = self._starts[following] if following < len(self._starts) else self.shape[0]
        return slice(self._starts[following - 1], stop)

    def __getitem__(self, rows: slice) -> Floats:
        """Some rows, all of one slab."""
        span = self.slab_around(rows.start)
        if self._held is None or self._held[0] != span:
            self._held = None  # so that two slabs are never held at once
            self._held = span, self._read(span)
        return self._held[1][rows.start - span.start : rows.stop - span.start]

    def _read(self, rows: slice) -> Floats:
        slab = as_floats(self._source[rows], self._name)
        wanted = (rows.stop - rows.start, *self._source.shape[1:])
        if slab.shape != wanted:
            raise ValueError(
                f"{self._name}[{rows.start}:{rows.stop}] has the shape {slab.shape}, not {wanted}"
            )
        return slab.reshape(wanted[0], -1)


def _slab_starts(rows: int, row_bytes: int, chunk_rows: Any) -> Sequence[int]:
    """Each slab's first row. h5py and zarr give one height of chunk, and Dask that of each."""
    enough = max(1, SLAB_BYTES // row_bytes)
    if not isinstance(chunk_rows, tuple):
        chunk = chunk_rows if isinstance(chunk_rows, int) else 1
        whole_chunks = max(enough - enough % chunk, chunk)
        return range(0, rows, min(whole_chunks, max(1, _MOST_BYTES_TO_UNPACK // row_bytes)))
    most = max(1, _MOST_BYTES_TO_COMPUTE // row_bytes)
    starts: list[int] = []
    for height, stop in zip(chunk_rows, accumulate(chunk_rows), strict=True):
        if not starts or stop - starts[-1] > enough:
            starts += range(stop - height, stop, most)
    return starts


def temporary_array(shape: tuple[int, int], dtype: np.dtype[Any]) -> Floats:
    """An array that maps a file with no name, which goes when the array does."""
    with TemporaryFile() as file:
        # Claim the room now, since a write through a map to a full disk kills the process.
        os.posix_fallocate(file.fileno(), 0, prod(shape) * dtype.itemsize)
        return np.memmap(file, dtype, "r+", shape=shape)
