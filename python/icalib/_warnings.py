"""A model's flags as Python's warnings."""

import sys
import warnings
from itertools import takewhile
from traceback import walk_stack

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ._model import Model
from ._tables import flags_in

# The arrays that say which components a flag is about. Any other flag names its clusters.
_COMPONENT_ARRAYS = {"gaussian": "gaussian_like", "unsuited_nonlinearity": "unsuited"}


class ICAWarning(Warning):
    """A fit ran, but there is a reason not to trust it.

    It is not a UserWarning, which tools built on scikit-learn take for a failure to converge.
    """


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
            warn(f"{subject}: {text}{_location(model, name)}")


def _location(model: Model, flag: str) -> str:
    """Which clusters and components a flag is about, in brackets."""
    if flag == "fewer_components":
        return f" (it has {', '.join(map(str, model.n_components))})"
    clusters = [
        c for c in range(model.n_clusters) if flag in flags_in(int(model["flags", c].item()))
    ]
    if flag not in _COMPONENT_ARRAYS:
        return "" if len(clusters) == model.n_clusters else f" (clusters {clusters})"
    places = [
        f"components {np.flatnonzero(model[_COMPONENT_ARRAYS[flag], cluster]).tolist()}"
        + (f" of cluster {cluster}" if model.n_clusters > 1 else "")
        for cluster in clusters
    ]
    return f" ({'; '.join(places)})"
