"""Fuzzy local regression-PCA."""

from typing import Any, ClassVar, Literal

import numpy as np
from sklearn.base import RegressorMixin

from .._abi import Floats
from .attributes import fitted
from .clustered import Clustered, Clusters
from .parameters import Options, RandomState
from .predictor import Predictor
from .regression_pca import Ridge

Objective = Literal["auto", "likelihood", "paper", "residual"]

REGRESSION_OPTIONS = {"alpha": "alpha", "objective": "objective", "ridge": "ridge"}


class LocalPredictor(Predictor, Clustered):
    """Gives each cluster's regression as attributes."""

    @fitted
    def coef_(self) -> list[Floats]:
        """For each cluster, the slopes of y on X: (n_criteria, n_features)."""
        return self._each("coefficients")

    @fitted
    def noise_(self) -> Floats:
        """(n_clusters, n_criteria): each regression's root mean square error on its own rows."""
        return np.concatenate(self._each("noise"))


class LocalRegressionPCA(RegressorMixin, LocalPredictor):
    """Fuzzy clusters of (X, y), with a regression-PCA in each.

    Parameters
    ----------
    n_clusters : int or "choose"
        "choose" takes the number with the greatest evidence, which may be 1.
    n_components : int, optional
        By default as many as criteria.
    fuzziness : float, optional
        The weight of the memberships' entropy. By default 0.1 with the paper's objective, and
        ``2 * alpha / n_criteria`` with the residual one.
    alpha : float, optional
        The weight of the criteria against the clusters' compactness, from 0 to 1, in the paper's
        and the residual objective. By default 0.5.
    objective : {"auto", "likelihood", "paper", "residual"}
        "likelihood" fits a mixture of regressions, "paper" is the published objective, and
        "residual" the prediction error with the clusters' compactness. "auto" is "likelihood",
        or "paper" if `alpha` or `fuzziness` is given.
    ridge : float or "auto"
        As for `RegressionPCA`. It draws each cluster's slopes towards those of all the rows.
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
        n_clusters: Clusters = 2,
        n_components: int | None = None,
        *,
        fuzziness: float | None = None,
        alpha: float | None = None,
        objective: Objective = "auto",
        ridge: Ridge = "auto",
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
