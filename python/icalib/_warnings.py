"""A model's flags as Python's warnings."""

import re
import sys
import warnings
from collections.abc import Mapping
from itertools import takewhile
from traceback import walk_stack

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ._abi import SUBJECT_COLUMNS, SUBJECT_COMPONENTS, SUBJECT_ROWS, Floats, lib
from ._model import Model
from ._tables import Flag, flags_in

# Enough to find the fault, in a line or two. The model's array has them all.
_MOST_SHOWN = 5


class ICAWarning(Warning):
    """A fit ran, but there is a reason not to trust it.

    It is not a UserWarning, which tools built on scikit-learn take for a failure to converge.
    """


def warn(message: str, category: type[Warning] = ICAWarning) -> None:
    """Warn at the user's line, past our own functions and those that call them for the user."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    inner = takewhile(lambda name: name.partition(".")[0] in ("icalib", "sklearn", "mne"), modules)
    warnings.warn(message, category, stacklevel=1 + len(list(inner)))


def warn_of_flags(model: Model, subject: str, parameters: Mapping[str, str] | None = None) -> None:
    """Give each of a model's flags as a warning; `parameters` has the option that each sets."""
    for flag in flags_in(lib.ica_model_flags(model.handle)):
        places = [*_rows(model, flag), *_columns(model, flag), *_components(model, flag)]
        text = _with_parameters(flag.text, parameters or {})
        text += f" ({'; '.join(places)})" if places else ""
        if flag.name == "not_converged":
            warn(f"{subject} did not converge. {text}", ConvergenceWarning)
        else:
            warn(f"{subject}: {text}")


def _with_parameters(advice: str, parameters: Mapping[str, str]) -> str:
    """The library's advice names its options: "cluster_restarts", or "clusters=choose"."""
    for parameter, key in parameters.items():
        advice = re.sub(rf"\b{key}=([a-z]+)", rf'{parameter}="\1"', advice)
        advice = re.sub(rf"\b{key}\b", parameter, advice) if "_" in key else advice
    return advice


def _array(model: Model, flag: Flag, subject: int, cluster: int = 0) -> Floats:
    array = model.get(name, cluster) if (name := flag.array(subject)) else None
    return np.empty((0, 0)) if array is None else array


def _rows(model: Model, flag: Flag) -> list[str]:
    stretches = _array(model, flag, SUBJECT_ROWS).astype(np.int64)
    shown = [
        f"{first} to {first + length - 1}" if length > 1 else str(first)
        for first, length in stretches[:_MOST_SHOWN]
    ]
    if not shown:
        return []
    return [f"rows {', '.join(shown)}{_and_more(int(stretches[_MOST_SHOWN:, 1].sum()))}"]


def _columns(model: Model, flag: Flag) -> list[str]:
    columns = np.flatnonzero(_array(model, flag, SUBJECT_COLUMNS))
    if not len(columns):
        return []
    names = model.names or [
        *(f"X[:, {column}]" for column in range(model.n_features)),
        *(f"y[:, {column}]" for column in range(model.n_criteria)),
    ]
    shown = ", ".join(names[column] for column in columns[:_MOST_SHOWN])
    return [f"columns {shown}{_and_more(len(columns[_MOST_SHOWN:]))}"]


def _components(model: Model, flag: Flag) -> list[str]:
    """The components concerned or, failing that, the clusters."""
    if flag.name == "fewer_components":
        return [f"it has {', '.join(map(str, model.n_components))}"]
    clusters = [c for c in range(model.n_clusters) if int(model["flags", c].item()) & flag.bit]
    places = [
        f"components {components}" + (f" of cluster {cluster}" if model.n_clusters > 1 else "")
        for cluster in clusters
        if (components := np.flatnonzero(_array(model, flag, SUBJECT_COMPONENTS, cluster)).tolist())
    ]
    return places or ([f"clusters {clusters}"] if len(clusters) < model.n_clusters else [])


def _and_more(count: int) -> str:
    return f" and {count} more" if count else ""
