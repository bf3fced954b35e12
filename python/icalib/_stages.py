"""Running the library's stages, under their C names and with its own options."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ._abi import PROJECTIONS, ROTATIONS, Floats, lib
from ._context import Context, failing_together
from ._model import Model, table_entries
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
    warn_of_flags(model, stages[-1], stacklevel=3)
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


def warn_of_flags(model: Model, subject: str, stacklevel: int) -> None:
    """Give each of a model's flags as a warning."""
    for name, text in model.flags.items():
        if name == "not_converged":
            message = f"{subject} did not converge. {text}"
            warnings.warn(message, ConvergenceWarning, stacklevel=stacklevel)
        else:
            message = f"{subject}: {text}{_whereabouts(model, name)}"
            warnings.warn(message, ICAWarning, stacklevel=stacklevel)


def _whereabouts(model: Model, flag: str) -> str:
    """Which clusters and components a flag is about, in brackets."""
    if flag == "fewer_components":
        return f" (it has {', '.join(map(str, model.n_components))})"
    places = []
    for cluster in range(model.n_clusters):
        bits = int(model["flags", cluster].item())
        if all(lib.ica_flag_name(bits & 1 << place) != flag.encode() for place in range(32)):
            continue
        words = [f"cluster {cluster}"] if model.n_clusters > 1 else []
        if flag in _CULPRITS:
            words.append(f"components {np.flatnonzero(model[_CULPRITS[flag], cluster]).tolist()}")
        places += [", ".join(words)] if words else []
    return f" ({'; '.join(places)})" if places else ""


def fuzzy_kurtosis(values: Any, sample_weight: Any = None) -> Floats:
    """The excess kurtosis of each column under weights, such as one cluster's memberships."""
    rows = Rows(values, weights=sample_weight)
    if any(isinstance(table, Stored) for table in rows.tables):
        raise TypeError("fuzzy_kurtosis takes arrays in memory, or memory maps of floats")
    kurtosis = np.empty((1, rows.x.shape[1]))
    with Context.borrow() as context:
        context.call(lib.ica_fuzzy_kurtosis, *views((rows.x, rows.weights, kurtosis)))
    return kurtosis.ravel()
