"""Estimators whose model is one affine map."""

from typing import Any

from .._abi import Floats
from .._model import MaskedTable
from .attributes import fitted
from .base import Estimator


class Unclustered(Estimator):
    """Gives the arrays of its one cluster as attributes."""

    _MATRICES = ("mean_", "components_", "mixing_")

    def _by_cluster(self, attribute: str) -> Any:
        return [getattr(self, attribute)]

    def _matrix(self, name: str) -> Floats:
        self._require_fit()
        return self.model_[name].astype(self._dtype, copy=False)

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
        return self._matrix("unmixing")

    @fitted
    def mixing_(self) -> Floats:
        """(n_features, n_components): gives ``X - mean_`` from the components."""
        return self._matrix("mixing")

    @fitted
    def mean_(self) -> Floats:
        """(n_features,): the weighted mean of X."""
        return self._matrix("center").ravel()

    @fitted
    def explained_variance_ratio_(self) -> Floats:
        """Each component's share of the variance: of y after regression-PCA, else of X."""
        return self._array("explained_variance").ravel()
