"""Estimators whose model is an affine map for each fuzzy cluster."""

from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from ._abi import ROTATIONS, Floats
from ._base import Estimator, Options, Predictor, RandomState, fitted
from ._fastica import Algorithm, Contrast
from ._model import MaskedTable
from ._rows import Rows

Objective = Literal["paper", "residual"]

_VARIETY_OPTIONS = {"fuzzifier": "fuzzifier"}
_REGRESSION_OPTIONS = {"alpha": "alpha", "objective": "objective"}


class _Local(Estimator):
    _OPTIONS: ClassVar[dict[str, str]] = {
        "n_clusters": "clusters",
        "n_components": "components",
        "fuzziness": "fuzziness",
        "standardize": "standardize",
        "init": "initial_memberships",
        "max_iter": "cluster_max_iter",
        "tol": "cluster_tol",
        "n_init": "cluster_restarts",
    }

    def _describe_rows(self, rows: Rows, options: dict[str, Any]) -> None:
        if rows.out_of_core or options.get("memory_limit") is not None:
            self._fitted_rows_ = rows
        else:
            self.memberships_ = self._on_fitted_rows(self.model_.memberships, rows)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        state.pop("_fitted_rows_", None)
        return state

    def memberships(self, X: Any, y: Any = None) -> Floats:
        """Each row's membership in each cluster; from X alone if `y` is None."""
        return self._model.memberships(*self._checked(X, y), **self._machine_options())

    def correlations(self, X: Any, y: Any = None, sample_weight: Any = None) -> list[MaskedTable]:
        """For each cluster, the correlations of the columns of X, then of y, with its components.

        The rows of columns that are constant inside a cluster are masked, and print as dashes.
        """
        return self._correlations(X, y, sample_weight)

    def _each(self, name: str) -> list[Floats]:
        return [self._array(name, cluster) for cluster in range(self._model.n_clusters)]

    def _each_flat(self, name: str) -> list[Floats]:
        """An array with an entry for each component; a cluster may have none."""
        model = self._model
        return [
            self._array(name, cluster).ravel() if components else np.empty(0, self._dtype)
            for cluster, components in enumerate(model.n_components)
        ]

    def _figure(self, name: str) -> float | None:
        value = self._model.get(name)
        return None if value is None else float(value.item())

    @fitted
    def memberships_(self) -> Floats:
        """(n_samples, n_clusters), for the fitted rows; NaN for a skipped row that holds NaN.

        After a fit on stored rows or under ``memory_limit``, it is computed on first use.
        """
        model = self._model
        if not hasattr(self, "_fitted_rows_"):
            raise AttributeError("the fitted rows were not saved: call memberships(X, y)")
        return self._on_fitted_rows(model.memberships, self._fitted_rows_)

    @fitted
    def labels_(self) -> NDArray[np.intp]:
        """The cluster of each fitted row's largest membership; -1 where that is NaN."""
        return np.where(np.isnan(self.memberships_[:, 0]), -1, self.memberships_.argmax(axis=1))

    @fitted
    def centers_(self) -> Floats:
        """(n_clusters, n_features): each cluster's mean of X."""
        return np.concatenate(self._each("center"))

    @fitted
    def sizes_(self) -> Floats:
        """(n_clusters,): each cluster's summed memberships, largest first."""
        return np.concatenate(self._each("size")).ravel()

    @property
    def n_components_(self) -> tuple[int, ...]:
        """The number of components in each cluster."""
        return self._model.n_components

    @fitted
    def components_(self) -> list[Floats]:
        """For each cluster c, the matrix that gives its components from ``X - centers_[c]``."""
        return self._each("unmixing")

    @fitted
    def mixing_(self) -> list[Floats]:
        """For each cluster c, the matrix that gives ``X - centers_[c]`` from its components."""
        return self._each("mixing")

    @fitted
    def explained_variance_ratio_(self) -> list[Floats]:
        """For each cluster, each component's share: of y after regression-PCA, else of X."""
        return self._each_flat("explained_variance")

    @fitted
    def objective_(self) -> float | None:
        """What the clustering minimised; None if there was no clustering."""
        return self._figure("objective")

    @fitted
    def bic_(self) -> float | None:
        """The Bayesian information criterion, smaller being better; None where undefined."""
        return self._figure("bic")

    @fitted
    def agreement_(self) -> float | None:
        """The mean adjusted Rand index of the best start with the others; None for one start."""
        return self._figure("agreement")

    @fitted
    def n_iter_(self) -> int:
        """The iterations of the clustering; 1 for one cluster, which is solved in one step."""
        iterations = self._figure("cluster_iterations")
        return 1 if iterations is None else int(iterations)


class FuzzyCVarieties(_Local):
    """Fuzzy c-varieties: clusters around lines, planes and so on. With 0 components, c-means.

    Parameters
    ----------
    n_clusters : int
    n_components : int, optional
        The varieties' dimension, below the number of features. By default at most 2.
    fuzziness : float, optional
        The weight of the memberships' entropy. By default twice the noise variance.
    fuzzifier : float, optional
        The weighting exponent of standard fuzzy c-means, above 1, in place of `fuzziness`.
    standardize : bool, optional
        Scale each variable to variance 1 first. By default off without criteria, on with them.
    init : array-like of shape (n_samples, n_clusters), optional
        Starting memberships, for a single start.
    max_iter : int, optional
        1000 by default.
    tol : float, optional
        A bound on the change of the clusters' sums, 1e-6 by default.
    n_init : int, optional
        Starts, of which the best is kept; 10 by default.
    random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _OPTIONS: ClassVar = _Local._OPTIONS | _VARIETY_OPTIONS

    def __init__(
        self,
        n_clusters: int = 2,
        n_components: int | None = None,
        *,
        fuzziness: float | None = None,
        fuzzifier: float | None = None,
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

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        return ("fcv",)

    def predict(self, X: Any) -> NDArray[np.intp]:
        """The cluster of each row's largest membership."""
        labels: NDArray[np.intp] = self.memberships(X).argmax(axis=1)
        return labels

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> NDArray[np.intp]:
        """Fit the model and give ``labels_``."""
        return self.fit(X, y, sample_weight).labels_


class ResidualPCA(_Local):
    """Principal components of X that are uncorrelated with the criteria y, global or local.

    Parameters
    ----------
    n_clusters : int
    residual : {"regress", "project"}
        "regress" subtracts the regression on y, so `transform` needs y as well. "project" keeps
        the directions of X that are uncorrelated with y; it needs one cluster, and no y later.
    n_components, fuzziness, fuzzifier, standardize, init, max_iter, tol, n_init
        As for `FuzzyCVarieties`.
    random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _OPTIONS: ClassVar = _Local._OPTIONS | _VARIETY_OPTIONS | {"residual": "residual"}
    _NEEDS_Y = True

    def __init__(
        self,
        n_clusters: int = 1,
        n_components: int | None = None,
        *,
        residual: Literal["regress", "project"] = "regress",
        fuzziness: float | None = None,
        fuzzifier: float | None = None,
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

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        return ("residual_pca",)


class LocalRegressionPCA(RegressorMixin, Predictor, _Local):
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

    _OPTIONS: ClassVar = _Local._OPTIONS | _REGRESSION_OPTIONS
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

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        return ("local_rpca",)

    @fitted
    def coef_(self) -> list[Floats]:
        """For each cluster, the slopes of y on X: (n_criteria, n_features)."""
        return self._each("coefficients")


class LocalICA(Predictor, _Local):
    """Fuzzy clusters with independent components in each.

    ``fit(X)`` clusters by fuzzy c-varieties and ``fit(X, y)`` by the criteria. With one cluster
    it is the global method: ICA after whitening, regression-PCA or residual PCA.

    Parameters
    ----------
    criteria : {"related", "uncorrelated"}
        Find components that predict y, by local regression-PCA, or that are uncorrelated with it,
        by residual PCA. The first allows `predict`; after the second, `transform` needs y.
    rotation : {"fastica", "infomax", "nonlinear_pca"}
    fun, algorithm
        As for `FastICA`.
    degree : int
        Above 1, `predict` uses polynomials of this degree in each component (switching projection
        pursuit regression).
    rotation_max_iter, rotation_tol, rotation_n_init
        The `max_iter`, `tol` and `n_init` of `FastICA`. The plain names control the clustering.
    n_clusters, n_components, fuzziness, fuzzifier, standardize, init, max_iter, tol, n_init
        As for `FuzzyCVarieties`.
    alpha, objective
        As for `LocalRegressionPCA`.
    random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _OPTIONS: ClassVar = {
        **_Local._OPTIONS,
        **_VARIETY_OPTIONS,
        **_REGRESSION_OPTIONS,
        "fun": "contrast",
        "algorithm": "algorithm",
        "degree": "degree",
        "rotation_max_iter": "max_iter",
        "rotation_tol": "tol",
        "rotation_n_init": "restarts",
    }

    def __init__(
        self,
        n_clusters: int = 2,
        n_components: int | None = None,
        *,
        criteria: Literal["related", "uncorrelated"] = "related",
        rotation: Literal["fastica", "infomax", "nonlinear_pca"] = "fastica",
        fun: Contrast = "logcosh",
        algorithm: Algorithm = "auto",
        degree: int = 1,
        fuzziness: float | None = None,
        fuzzifier: float | None = None,
        alpha: float = 0.5,
        objective: Objective = "paper",
        standardize: bool | None = None,
        init: Any = None,
        max_iter: int | None = None,
        tol: float | None = None,
        rotation_max_iter: int | None = None,
        rotation_tol: float | None = None,
        rotation_n_init: int | None = None,
        random_state: RandomState = None,
        n_init: int | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def _criteria(self, y: Any) -> Any:
        return y

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        if self.criteria not in ("related", "uncorrelated"):
            raise ValueError(f"criteria must be 'related' or 'uncorrelated', not {self.criteria!r}")
        if self.rotation not in ROTATIONS:
            raise ValueError(f"rotation must be one of {ROTATIONS}, not {self.rotation!r}")
        if self.criteria == "uncorrelated":
            return "residual_pca", self.rotation
        if self.n_clusters == 1:
            return "rpca" if has_criteria else "whiten", self.rotation
        return "local_rpca" if has_criteria else "fcv", self.rotation

    @fitted
    def kurtosis_(self) -> list[Floats]:
        """For each cluster, each component's fuzzy kurtosis."""
        return self._each_flat("kurtosis")

    @fitted
    def rotation_n_iter_(self) -> list[int]:
        """For each cluster, the iterations of its rotation; 0 for one too small to rotate."""
        counts = (self._model.get("iterations", c) for c in range(self._model.n_clusters))
        return [0 if count is None else int(count.item()) for count in counts]

    @fitted
    def stability_(self) -> list[Floats] | None:
        """For each cluster, how well each component recurs; None unless ``rotation_n_init > 1``."""
        return None if self._model.get("stability") is None else self._each_flat("stability")
