"""Running one of the library's apply functions over rows, a span at a time."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._abi import Floats, Matrix, is_viewable, view
from ._context import Context
from ._rows import Rows
from ._tables import refuse_fitting_options

# Calls the library on one span: (context, x, y, result).
Step = Callable[[Context, Matrix | None, Matrix | None, Matrix | None], None]


def apply(
    rows: Rows,
    steps: list[tuple[Step, int]],
    out: Floats | None,
    options: Mapping[str, Any],
    *,
    in_place: bool = False,
) -> Floats:
    """Run each step, which fills so many more columns of the result."""
    refuse_fitting_options(options.keys())
    out = _result(rows, sum([cols for _, cols in steps]), out, in_place)
    skips_gaps = options.get("missing") == "drop"
    run = _run_on_complete_rows if skips_gaps else _run
    with Context.borrow(options) as context:
        for span in rows.spans(small=skips_gaps):
            x, y, _ = rows.slab(span)
            try:
                run(context, steps, x, y, out[span])
            except ValueError as error:
                rows.locate(error, span.start)
                raise
            del x, y  # so that two slabs are never held at once
    return out


def _result(rows: Rows, cols: int, out: Floats | None, in_place: bool) -> Floats:
    """A new array for a result, or the caller's if the library may write to it."""
    shape = (rows.count, cols)
    if out is None:
        return np.empty(shape, rows.x.dtype)
    if not (isinstance(out, np.ndarray) and out.flags.writeable and is_viewable(out)):
        raise ValueError("out must be a writable array of float32 or float64")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, not {shape}")
    inputs = (rows.y,) if in_place else (rows.x, rows.y)
    if any(isinstance(table, np.ndarray) and np.shares_memory(table, out) for table in inputs):
        raise ValueError("out overlaps the input")
    return out


def _run(context: Context, steps: list[tuple[Step, int]], x: Any, y: Any, out: Floats) -> None:
    inputs, first = (view(x), None if y is None else view(y)), 0
    for step, cols in steps:
        step(context, *inputs, view(out[:, first : first + cols]))
        first += cols


def _run_on_complete_rows(
    context: Context, steps: list[tuple[Step, int]], x: Any, y: Any, out: Floats
) -> None:
    """As `_run`, but a row that holds NaN or infinity gets NaN."""
    finite = [np.isfinite(table) for table in (x, y) if table is not None]
    if all(cells.all() for cells in finite):
        _run(context, steps, x, y, out)
        return
    complete = np.hstack(finite).all(axis=1)
    results = np.empty((complete.sum(), out.shape[1]), out.dtype)
    _run(context, steps, x[complete], None if y is None else y[complete], results)
    out[complete], out[~complete] = results, np.nan
