"""An estimator's parameters, and the library's options that they stand for."""

from collections.abc import Mapping
from functools import cache
from inspect import signature
from numbers import Integral
from typing import Any, ClassVar, Literal

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from .._context import OptionError
from .._tables import options_read_by, refuse_if_unread, with_projection
from .._threads import threads_for

RandomState = int | np.random.RandomState | np.random.Generator | None
Components = int | float | Literal["mle", "stable"] | None
Options = Mapping[str, Any] | None

# scikit-learn's words for the library's.
_WORDS = {("algorithm", "parallel"): "symmetric", ("fun", "cube"): "kurtosis"}

# The defaults of 1.0.0, which its pickles and files hold whether or not a stage read them.
_RELEASED_DEFAULTS: dict[str, Any] = {"alpha": 0.5, "objective": "paper"}

_APPLY_OPTIONS = ("threads", "instruction_set", "missing")


class Parameters(BaseEstimator):
    """Stores a constructor's arguments, and turns them into stages and options."""

    _STAGES: ClassVar[tuple[str, ...]] = ()
    # The library's option for each parameter that is passed on as it is.
    _OPTIONS: ClassVar[dict[str, str]] = {}

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Store a constructor's arguments untouched, as scikit-learn requires."""
        self.__dict__.update(arguments)
        del self.self

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Give its default to each parameter that is newer than the pickle."""
        super().__setstate__({**self._defaults(), **state})

    @classmethod
    @cache
    def _defaults(cls) -> Mapping[str, Any]:
        parameters = signature(cls).parameters.items()
        return {name: each.default for name, each in parameters if each.default is not each.empty}

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        """The stages that a fit runs."""
        return self._STAGES

    def _reading_stages(self, has_criteria: bool) -> tuple[str, ...]:
        """The stages whose options the parameters may set."""
        return with_projection(self._stages(has_criteria))

    def _options(self, has_criteria: bool) -> dict[str, Any]:
        """The library's options. A parameter that no stage reads must be at its default."""
        stages = self._reading_stages(has_criteria)
        read = options_read_by(stages)
        options: dict[str, Any] = {"threads": threads_for(self.n_jobs)}
        for parameter, key in self._OPTIONS.items():
            if (value := getattr(self, parameter)) is None:
                continue
            if key in read:
                options[key] = (
                    _WORDS.get((parameter, value), value) if isinstance(value, str) else value
                )
            elif not self._is_default(parameter, value):
                refuse_if_unread(key, stages, f"{type(self).__name__}'s {parameter}")
        given = self.options or {}
        draws = hasattr(self, "random_state")
        if draws and (self.random_state is not None or given.get("seed") is None):
            options["seed"] = _seed(self.random_state)
        for key, value in given.items():
            if value is None:
                continue
            if options.get(key) is not None and not np.array_equal(options[key], "auto"):
                raise ValueError(f"options[{key!r}] is already set by a parameter")
            refuse_if_unread(key, stages, f"{type(self).__name__}'s options[{key!r}]")
            options[key] = value
        return options

    def _is_default(self, parameter: str, value: Any) -> bool:
        defaults: tuple[Any, Any] = self._defaults()[parameter], _RELEASED_DEFAULTS.get(parameter)
        return any(np.array_equal(value, default) for default in defaults)

    def _apply_options(self) -> dict[str, Any]:
        """The options that matter when a model is applied, too."""
        options = {"threads": threads_for(self.n_jobs)}
        if given := self.options:
            options |= {key: given[key] for key in _APPLY_OPTIONS if key in given}
        return options

    def _in_our_terms(self, error: OptionError) -> ValueError:
        parameters = {key: name for name, key in self._OPTIONS.items()}
        parameters |= {"threads": "n_jobs", "seed": "random_state", "logcosh_scale": "fun_args"}
        name = "options" if error.key in (self.options or {}) else parameters[error.key]
        return ValueError(f"{type(self).__name__} has an invalid {name}: {error}")


def _seed(random_state: RandomState) -> int:
    """As in scikit-learn, None draws from NumPy's global generator."""
    if random_state is None:
        return int(np.random.random() * 2**53)  # noqa: NPY002
    if isinstance(random_state, (int, Integral)):
        return int(random_state)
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
