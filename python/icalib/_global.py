"""Estimators whose model is one affine map."""

from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from ._abi import Floats
from ._base import Estimator, Options, Predictor, RandomState, fitted
from ._model import MaskedTable


class _Global(Estimator):
    def correlations(self, X: Any, y: Any = None, sample_weight: Any = None) -> MaskedTable:
        """Correlate the columns of X, then of y, with the components; constant ones are masked."""
        return self._correlations(X, y, sample_weight)[0]

    @property
    def n_components_(self) -> int:
        """The number of components, which never exceeds the rank of X."""
        return self._model.n_components[0]

    @fitted
    def components_(self) -> Floats:
        """(n_components, n_features): gives the components from ``X - mean_``."""
        return self._array("unmixing")

    @fitted
    def mixing_(self) -> Floats:
        """(n_features, n_components): gives ``X - mean_`` from the components."""
        return self._array("mixing")

    @fitted
    def mean_(self) -> Floats:
        """(n_features,): the weighted mean of X."""
        return self._array("center").ravel()

    @fitted
    def explained_variance_ratio_(self) -> Floats:
        """Each component's share of the variance: of y after regression-PCA, else of X."""
        return self._array("explained_variance").ravel()


class Rotation(_Global):
    """Whitens X and then rotates the white components."""

    _OPTIONS: ClassVar[dict[str, str]] = {
        "n_components": "components",
        "max_iter": "max_iter",
        "tol": "tol",
        "n_init": "restarts",
        "w_init": "initial_rotation",
    }

    @fitted
    def whitening_(self) -> Floats:
        """(n_components, n_features): gives the white components that were rotated."""
        return self._array("whitening")

    @fitted
    def n_iter_(self) -> int:
        """The iterations that the rotation took."""
        return int(self._model["iterations"].item())

    @fitted
    def kurtosis_(self) -> Floats:
        """Each component's excess kurtosis: 0 for a Gaussian."""
        return self._array("kurtosis").ravel()

    @fitted
    def gaussian_like_(self) -> NDArray[np.bool_]:
        """Which components cannot be told from a Gaussian."""
        return self._model["gaussian_like"].ravel().astype(bool)

    @fitted
    def stability_(self) -> Floats | None:
        """How well each component recurs across starts, up to 1; None unless ``n_init > 1``."""
        stability = self._model.get("stability")
        return None if stability is None else stability.ravel()


class Infomax(Rotation):
    """Infomax ICA, whose sources are not forced to be uncorrelated.

    Parameters
    ----------
    extended : bool
        Find sub-Gaussian sources, such as line noise, as well as super-Gaussian ones.
    w_init : array-like of shape (n_components, n_components), optional
        The start, applied to the components that `Whitening` gives.
    n_components, max_iter, tol, random_state, n_init, n_jobs, verbose, options
        As for `FastICA`.
    """

    _OPTIONS: ClassVar = {**Rotation._OPTIONS, "extended": "extended"}

    def __init__(
        self,
        n_components: int | None = None,
        *,
        extended: bool = True,
        max_iter: int | None = None,
        tol: float | None = None,
        w_init: Any = None,
        random_state: RandomState = None,
        n_init: int | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        return ("infomax",)


class NonlinearPCA(Rotation):
    """ICA by the neural rule of nonlinear PCA.

    Parameters
    ----------
    nonlinearity : {"auto", "super", "sub"}
        "super" is y - tanh y, for heavy tails; "sub" is tanh y, for flat sources; "auto" chooses.
    online : bool
        Update after each row rather than after each pass.
    max_iter : int, optional
        5000 by default.
    tol : float, optional
        A bound on the rule's mean update, 1e-6 by default.
    n_components, w_init, random_state, n_init, n_jobs, verbose, options
        As for `Infomax`.
    """

    _OPTIONS: ClassVar = {**Rotation._OPTIONS, "nonlinearity": "nonlinearity", "online": "online"}

    def __init__(
        self,
        n_components: int | None = None,
        *,
        nonlinearity: Literal["auto", "super", "sub"] = "auto",
        online: bool = False,
        max_iter: int | None = None,
        tol: float | None = None,
        w_init: Any = None,
        random_state: RandomState = None,
        n_init: int | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        return ("nonlinear_pca",)


class Whitening(_Global):
    """Uncorrelated components of variance 1.

    Parameters
    ----------
    method : {"pca", "zca", "oja"}
        The principal components, the white components closest to the variables, or the principal
        subspace by Oja's neural rule, which the options ``oja_max_iter``, ``oja_tol`` and
        ``online`` control.
    standardize : bool, optional
        Scale each variable to variance 1 first; off by default.
    n_components, random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _OPTIONS: ClassVar = {
        "n_components": "components",
        "method": "whitening",
        "standardize": "standardize",
    }

    def __init__(
        self,
        n_components: int | None = None,
        *,
        method: Literal["pca", "zca", "oja"] = "pca",
        standardize: bool | None = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        return ("whiten",)

    @fitted
    def whitening_(self) -> Floats:
        """The same as ``components_``."""
        return self._array("unmixing")


class RegressionPCA(RegressorMixin, Predictor, _Global):
    """Regression-PCA: the combinations of X that best predict the criteria y.

    Parameters
    ----------
    n_components : int, optional
        By default as many as criteria, which makes `predict` least squares.
    standardize : bool, optional
        Scale each variable to variance 1 first; on by default. The criteria always are.
    n_jobs, verbose, options
        As for `FastICA`.
    """

    _OPTIONS: ClassVar = {"n_components": "components", "standardize": "standardize"}
    _NEEDS_Y = True

    score = Predictor.score

    def __init__(
        self,
        n_components: int | None = None,
        *,
        standardize: bool | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        return ("rpca",)

    @fitted
    def coef_(self) -> Floats:
        """(n_criteria, n_features): the slopes of y on X."""
        return self._array("coefficients")

    @fitted
    def singular_values_(self) -> Floats:
        """The root of each component's summed squared correlations with the criteria."""
        return self._array("singular_values").ravel()
