"""Fuzzy local regression-PCA."""

from typing import Any, ClassVar, Literal

from sklearn.base import RegressorMixin

from .._abi import Floats
from .attributes import fitted
from .clustered import Clustered
from .parameters import Options, RandomState
from .predictor import Predictor

Objective = Literal["paper", "residual"]


REGRESSION_OPTIONS = {"alpha": "alpha", "objective": "objective"}


class LocalRegressionPCA(RegressorMixin, Predictor, Clustered):
    """Fuzzy clusters of (X, y), with a regression-PCA in each.

    Parameters
    ----------
    n_clusters : int
    n_components : int, optional
        By default as many as criteria.
    fuzziness : float, optional
        The weight of the memberships' entropy. By default 0.1, or ``2 * alpha / n_criteria`` with
        the residual objective.
    alpha : float
        The weight of the criteria against the clusters' compactness, from 0 to 1.
    objective : {"paper", "residual"}
        The published objective, or the prediction error: for regimes that overlap in X and differ
        only in their regression.
    standardize, init, max_iter, tol, n_init
        As for `FuzzyCVarieties`.
    random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _STAGES = ("local_rpca",)
    _OPTIONS: ClassVar = Clustered._OPTIONS | REGRESSION_OPTIONS
    _NEEDS_Y = True

    score = Predictor.score

    def __init__(
        self,
        n_clusters: int = 2,
        n_components: int | None = None,
        *,
        fuzziness: float | None = None,
        alpha: float = 0.5,
        objective: Objective = "paper",
        standardize: bool | None = None,
        init: Any = None,
        max_iter: int | None = None,
        tol: float | None = None,
        random_state: RandomState = None,
        n_init: int | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    @fitted
    def coef_(self) -> list[Floats]:
        """For each cluster, the slopes of y on X: (n_criteria, n_features)."""
        return self._each("coefficients")
