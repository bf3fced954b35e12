"""Running the library's stages, under their C names and with its own options."""

import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import takewhile
from traceback import walk_stack
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ._abi import PROJECTIONS, ROTATIONS, Floats, lib
from ._context import Context, failing_together
from ._model import Model, flags_in, table_entries
from ._rows import Rows, Stored, views

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

# The arrays that say which components a flag is about.
_CULPRITS = {"gaussian": "gaussian_like", "unsuited_nonlinearity": "unsuited"}


class ICAWarning(UserWarning):
    """A fit ran, but there is a reason not to trust it."""


class Option(NamedTuple):
    """One of the library's options, in words."""

    default: str
    range: str
    help: str


def describe_options() -> dict[str, Option]:
    """Every key that `fit` and the estimators' ``options`` take."""
    return {
        entry.key.decode(): Option(
            *map(bytes.decode, (entry.default_text, entry.range, entry.help))
        )
        for entry in table_entries(lib.ica_option_at)
    }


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
        A projection ("whiten", "rpca", "fcv", "local_rpca", "residual_pca"), a rotation
        ("fastica", "infomax", "nonlinear_pca"), or a projection and then a rotation.
    X, y, sample_weight, comm
        As for an estimator's ``fit``.
    base : Model, optional
        The model that a first rotation rotates. By default it whitens X.
    verbose : bool
        Show a progress bar.
    **options
        The library's options: see `describe_options`.
    """
    stages = [stages] if isinstance(stages, str) else list(stages)
    if not stages:
        raise ValueError("no stage is named")
    for place, stage in enumerate(stages):
        allowed = ROTATIONS if place or base is not None else PROJECTIONS + ROTATIONS
        if stage not in allowed:
            raise ValueError(f"stage {place} must be one of {', '.join(allowed)}, not {stage!r}")
    with ExitStack() as checks:
        if comm is not None:
            checks.enter_context(failing_together(comm))
        rows = Rows(X, y, sample_weight)
    model = run(stages, rows, options, base=base, comm=comm, verbose=verbose)
    warn_of_flags(model, stages[-1])
    return model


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
    with ExitStack() as stack:
        if comm is None:
            context = stack.enter_context(Context.borrow(options))
            data = stack.enter_context(rows.opened(context))
        else:
            with failing_together(comm):
                context = stack.enter_context(Context.borrow(options))
                data = stack.enter_context(rows.opened(context))
            stack.enter_context(context.distributed(comm))
        stack.enter_context(context.interruptible())
        if verbose:
            stack.enter_context(context.progress_bar())
        for stage in stages:
            inputs = (data, base and base.handle) if stage in ROTATIONS else (data,)
            base = Model(context.make(getattr(lib, f"ica_{stage}"), *inputs))
    assert base is not None
    return base


def warn(message: str, category: type[Warning] = ICAWarning) -> None:
    """Warn at the user's line, past our own functions and those that call them for the user."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    inner = takewhile(lambda name: name.partition(".")[0] in ("icalib", "sklearn", "mne"), modules)
    warnings.warn(message, category, stacklevel=1 + len(list(inner)))


def warn_of_flags(model: Model, subject: str) -> None:
    """Give each of a model's flags as a warning."""
    for name, text in model.flags.items():
        if name == "not_converged":
            warn(f"{subject} did not converge. {text}", ConvergenceWarning)
        else:
            warn(f"{subject}: {text}{_whereabouts(model, name)}")


def _whereabouts(model: Model, flag: str) -> str:
    """Which clusters and components a flag is about, in brackets."""
    if flag == "fewer_components":
        return f" (it has {', '.join(map(str, model.n_components))})"
    clusters = [
        c for c in range(model.n_clusters) if flag in flags_in(int(model["flags", c].item()))
    ]
    if flag not in _CULPRITS:
        return "" if len(clusters) == model.n_clusters else f" (clusters {clusters})"
    places = [
        f"components {np.flatnonzero(model[_CULPRITS[flag], cluster]).tolist()}"
        + (f" of cluster {cluster}" if model.n_clusters > 1 else "")
        for cluster in clusters
    ]
    return f" ({'; '.join(places)})"


def fuzzy_kurtosis(values: Any, sample_weight: Any = None) -> Floats:
    """The excess kurtosis of each column under weights, such as one cluster's memberships."""
    rows = Rows(values, weights=sample_weight)
    if any(isinstance(table, Stored) for table in rows.tables):
        raise TypeError("fuzzy_kurtosis takes arrays in memory, or memory maps of floats")
    kurtosis = np.empty((1, rows.x.shape[1]))
    with Context.borrow() as context:
        context.call(lib.ica_fuzzy_kurtosis, *views((rows.x, rows.weights, kurtosis)))
    return kurtosis.ravel()
