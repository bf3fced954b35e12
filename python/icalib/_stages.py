"""Running the library's stages, under their C names and with its own options."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from ._abi import Floats, c_text, lib, views
from ._context import Context
from ._data import Data
from ._model import Model
from ._ranks import failing_together
from ._rows import Rows
from ._stored import Stored
from ._tables import ROTATIONS, STAGES, refuse_if_unread, with_projection
from ._warnings import warn_of_flags

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

_NOTHING = nullcontext()


def fit(
    stages: str | Sequence[str],
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    base: Model | None = None,
    comm: "Comm | None" = None,
    verbose: bool = False,
    **options: Any,
) -> Model:
    """Run any projection, any rotation, or one after the other.

    Parameters
    ----------
    stages : str or sequence of str
        A projection, a rotation, or a projection and then a rotation: see `describe_stages`.
    X, y, sample_weight, comm
        As for an estimator's ``fit``.
    base : Model, optional
        The model that a first rotation rotates. By default it whitens X.
    verbose : bool
        Show a progress bar.
    **options
        The library's options: see `describe_options`. One that no stage reads is refused.
    """
    stages = (stages,) if isinstance(stages, str) else tuple(stages)
    with failing_together(comm):
        _check_order(stages, base)
        running = with_projection(stages) if base is None else stages
        for key, value in options.items():
            if value is not None:
                refuse_if_unread(key, running, key)
        rows = Rows(X, y, sample_weight)
    model = run(stages, rows, options, base=base, comm=comm, verbose=verbose)
    warn_of_flags(model, stages[-1])
    return model


def _check_order(stages: tuple[str, ...], base: Model | None) -> None:
    if not stages:
        raise ValueError("no stage is named")
    for place, stage in enumerate(stages):
        allowed = ROTATIONS if place or base is not None else tuple(STAGES)
        if stage not in allowed:
            raise ValueError(f"stage {place} must be one of {', '.join(allowed)}, not {stage!r}")


def run(
    stages: Sequence[str],
    rows: Rows,
    options: Mapping[str, Any],
    *,
    base: Model | None = None,
    comm: "Comm | None" = None,
    verbose: bool = False,
) -> Model:
    """Run stages in turn, each rotation on the model before it."""
    with _fitting(rows, options, comm, verbose) as (context, data):
        for stage in stages:
            base = Model(
                context.make(lib.ica_fit, c_text(stage), data.handle, base and base.handle)
            )
    assert base is not None
    return base


def rerun(
    previous: Model, rows: Rows, options: Mapping[str, Any], comm: "Comm | None", verbose: bool
) -> Model:
    """Run the stages that made a model on new rows, starting from it."""
    with _fitting(rows, options, comm, verbose) as (context, data):
        return Model(context.make(lib.ica_refit, data.handle, previous.handle))


@contextmanager
def _fitting(
    rows: Rows, options: Mapping[str, Any], comm: "Comm | None", verbose: bool
) -> Iterator[tuple[Context, Data]]:
    with failing_together(comm):
        context = Context.borrow(options)
        data = Data(rows, context)
    with (
        context,
        data,
        _NOTHING if comm is None else context.distributed(comm),
        context.interruptible(),
        context.progress_bar() if verbose else _NOTHING,
    ):
        yield context, data


def fuzzy_kurtosis(values: Any, sample_weight: Any = None) -> Floats:
    """The excess kurtosis of each column under weights, such as one cluster's memberships."""
    rows = Rows(values, weights=sample_weight)
    if any(isinstance(table, Stored) for table in rows.tables):
        raise TypeError("fuzzy_kurtosis takes arrays in memory, or memory maps of floats")
    kurtosis = np.empty((1, rows.x.shape[1]))
    with Context.borrow({}) as context:
        context.call(lib.ica_fuzzy_kurtosis, *views((rows.x, rows.weights, kurtosis)))
    return kurtosis.ravel()
