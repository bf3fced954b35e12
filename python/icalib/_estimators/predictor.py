"""Estimators that predict their criteria."""

from typing import Any

import numpy as np
from sklearn.metrics import r2_score
from sklearn.utils import check_consistent_length

from .._abi import Floats
from .._arrays import as_floats
from .._frames import Frame
from .attributes import fitted
from .base import Estimator


class Predictor(Estimator):
    """An estimator whose model can predict its criteria."""

    def predict(self, X: Any, *, cluster: int | None = None) -> Floats:
        """Predict the criteria from X alone: by one cluster, or by all, blended by membership."""
        X, _ = self._checked(X)
        predictions = self._model.predict(X, cluster=cluster, **self._apply_options())
        return predictions.ravel() if self._flat_y else predictions

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The R squared of `predict`, averaged over the criteria. Skipped rows do not count."""
        predictions = self.predict(X)
        y = self._checked_criteria(y)
        if isinstance(y, Frame):
            y = y.numbers
        if self._apply_options().get("missing") == "drop":
            check_consistent_length(predictions, y, sample_weight)
            y = as_floats(y, "y")
            kept = np.isfinite(np.column_stack([predictions, y])).all(axis=1)
            predictions, y = predictions[kept], y[kept]
            sample_weight = None if sample_weight is None else np.asarray(sample_weight)[kept]
        return float(r2_score(y, predictions, sample_weight=sample_weight))

    @fitted
    def r2_(self) -> Floats:
        """Each criterion's R squared from X alone, on the fitted rows."""
        return self._model["r2"].ravel()

    @fitted
    def held_out_r2_(self) -> Floats:
        """With ``options={"folds": 5}``: the same on rows that the fit did not see."""
        return self._cross_validated("held_out_r2")

    @fitted
    def global_held_out_r2_(self) -> Floats:
        """With ``options={"folds": 5}``: the held-out R squared of one regression on all rows."""
        return self._cross_validated("global_held_out_r2")

    def _cross_validated(self, name: str) -> Floats:
        if (scores := self._model.get(name)) is None:
            raise AttributeError(f"{name}_ needs a fit to criteria with options={{'folds': 5}}")
        return scores.ravel()
