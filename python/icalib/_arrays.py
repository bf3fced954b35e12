"""Array-likes in memory, as floats that the library can read."""

from typing import Any

import numpy as np
from sklearn.utils import check_array

from ._abi import Floats, is_viewable


def as_floats(values: Any, name: str) -> Floats:
    """An array of floats, copied only if the library could not read it as it is."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(values.mask, np.nan, values.data)
    if type(values) in (np.ndarray, np.memmap) and is_viewable(values):
        viewable: Floats = values
        return viewable
    single = getattr(values, "dtype", None) == np.dtype(np.float32).newbyteorder()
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
    return np.require(converted, requirements="A")
