"""Estimators that predict their criteria."""

from typing import Any

from sklearn.metrics import r2_score

from .._abi import Floats
from .attributes import fitted
from .base import Estimator


class Predictor(Estimator):
    """An estimator whose model can predict its criteria."""

    def predict(self, X: Any, *, cluster: int | None = None) -> Floats:
        """Predict the criteria from X alone: by one cluster, or by all, blended by membership."""
        X, _ = self._checked(X)
        predictions = self._model.predict(X, cluster=cluster, **self._machine_options())
        return predictions.ravel() if self._flat_y else predictions

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The R squared of `predict`, averaged over the criteria."""
        self._checked_criteria(self._model, y)
        return float(r2_score(y, self.predict(X), sample_weight=sample_weight))

    @fitted
    def r2_(self) -> Floats:
        """Each criterion's R squared from X alone, on the fitted rows."""
        return self._model["r2"].ravel()
