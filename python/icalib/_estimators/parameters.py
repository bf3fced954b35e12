"""An estimator's parameters, and the library's options that they stand for."""

from collections.abc import Mapping
from inspect import signature
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from joblib import cpu_count
from sklearn.base import (
    BaseEstimator,
)
from sklearn.utils import check_random_state

from .._context import OptionError

RandomState = int | np.random.RandomState | np.random.Generator | None

Options = Mapping[str, Any] | None


# scikit-learn's words for the library's.
_WORDS = {("algorithm", "parallel"): "symmetric", ("fun", "cube"): "kurtosis"}


class Parameters(BaseEstimator):
    """Stores a constructor's arguments, and turns them into options."""

    # The library's option for each parameter that is passed on as it is.
    _OPTIONS: ClassVar[dict[str, str]] = {}

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Store a constructor's arguments untouched, as scikit-learn requires."""
        self.__dict__.update(arguments)
        del self.self

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Give its default to each parameter that is newer than the pickle."""
        super().__setstate__(defaults(type(self)) | state)

    def _options(self) -> dict[str, Any]:
        """The library's options, from the parameters."""
        seed = _seed(getattr(self, "random_state", None))
        options: dict[str, Any] = {"seed": seed, "threads": self._threads()}
        for parameter, key in self._OPTIONS.items():
            value = getattr(self, parameter)
            options[key] = _WORDS.get((parameter, value), value) if type(value) is str else value
        for key, value in (self.options or {}).items():
            if options.get(key) is not None:
                raise ValueError(f"options[{key!r}] is already set by a parameter")
            options[key] = value
        return options

    def _machine_options(self) -> dict[str, Any]:
        """The options that matter when a model is applied, too."""
        options = self.options or {}
        threads = options.get("threads", self._threads())
        return {"threads": threads, "instruction_set": options.get("instruction_set")}

    def _threads(self) -> int | None:
        if self.n_jobs in (None, -1):
            return None
        return int(max(1, cpu_count() + 1 + self.n_jobs) if self.n_jobs < 0 else self.n_jobs)

    def _in_our_terms(self, error: OptionError) -> ValueError:
        parameters = {key: name for name, key in self._OPTIONS.items()}
        parameters |= {"threads": "n_jobs", "seed": "random_state", "logcosh_scale": "fun_args"}
        name = "options" if error.key in (self.options or {}) else parameters[error.key]
        return ValueError(f"{type(self).__name__} has an invalid {name}: {error}")


def defaults(kind: type) -> dict[str, Any]:
    """The default of each parameter of a class."""
    return {name: parameter.default for name, parameter in signature(kind).parameters.items()}


def _seed(random_state: RandomState) -> int | None:
    if random_state is None or isinstance(random_state, int | Integral):
        return random_state
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**63))
    return int(check_random_state(random_state).randint(2**63, dtype=np.int64))


def plain(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that JSON can hold, which leaves out starts and random generators."""
    kept: dict[str, Any] = {}
    for name, value in parameters.items():
        if isinstance(value, Mapping):
            kept[name] = plain(value)
        elif isinstance(value, np.generic | str | int | float):
            kept[name] = np.asarray(value).item()
    return kept
