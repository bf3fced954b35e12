"""The consensus of many runs."""

from typing import Any, ClassVar, Literal

from .._abi import Floats
from .._tables import ROTATIONS, options_read_by
from .attributes import fitted
from .parameters import Components, Options, RandomState
from .rotation import Rotation


class ConsensusICA(Rotation):
    """The independent components that recur over many runs.

    Each run has its own start and leaves out its own sixth of the rows. Their components are
    grouped, and the centres of the groups that at least half of the runs share are kept, unless
    they look like noise. So ``n_components_`` may be under `n_components`, or 0.

    Parameters
    ----------
    n_components : int, float, "mle" or "stable", optional
        The principal components to search in: a number, a share of the variance, those above the
        noise, or as many as give more recurring sources. By default the rank of X.
    n_init : int
        The number of runs, at least 2.
    method : str
        The rotation: "fastica", "infomax", "nonlinear_pca", "sobi" or "jade".
    sign : {"mixing", "skewness"}
        What is made positive: each mixing column's largest entry, or each source's long tail.
    max_iter, tol : optional
        For each run. By default a run stops well within its own sampling noise.
    random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _OPTIONS: ClassVar = {
        "n_components": "components",
        "n_init": "restarts",
        "sign": "sign",
        "max_iter": "max_iter",
        "tol": "tol",
    }

    def __init__(
        self,
        n_components: Components = None,
        *,
        n_init: int = 100,
        method: str = "fastica",
        sign: Literal["mixing", "skewness"] = "mixing",
        max_iter: int | None = None,
        tol: float | None = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        methods = tuple(name for name in ROTATIONS if "consensus" in options_read_by((name,)))
        if self.method not in methods:
            raise ValueError(f"method must be one of {methods}, not {self.method!r}")
        return (self.method,)

    def _options(self, has_criteria: bool) -> dict[str, Any]:
        if self.n_init == 1:
            raise ValueError("a consensus needs n_init of at least 2")
        return super()._options(has_criteria) | {"consensus": True}

    @fitted
    def recurrence_(self) -> Floats:
        """The share of the runs that found each component, at a correlation of at least 0.8."""
        return self._model["recurrence"].ravel()
