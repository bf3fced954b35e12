"""Remembering the columns of a fit, and holding later input to them."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from .._frames import Categories, Frame, as_frame
from .._model import Model
from .._rows import Rows, as_table


class Columns(BaseEstimator):
    """Knows the labels and categories of the columns that its model was fitted on."""

    model_: Model
    n_features_in_: int

    # A fit sets these only where they differ.
    _other_labels_: list[Any] | None = None  # X's, if they are not all text
    _categories_: tuple[Categories, Categories] = ([], [])  # X's and y's

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Release 1.0.0 kept an Arrow table's columns in place of its labels.
        if any(
            hasattr(label, "__arrow_c_stream__") or hasattr(label, "__arrow_c_array__")
            for label in state.get("_other_labels_", ())
        ):
            del state["_other_labels_"]
        super().__setstate__(state)

    def _require_fit(self) -> None:
        if "model_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _remember_columns(
        self, labels: list[Any] | None, categories: tuple[Categories, Categories]
    ) -> None:
        """Take X's labels, or those that the model carries."""
        self.n_features_in_ = len(categories[0]) or self.model_.n_features
        if any(categories):
            self._categories_ = categories
        if labels is None:
            return
        if all(isinstance(label, str) for label in labels):
            self.feature_names_in_ = np.array(list(map(str, labels)), dtype=object)
        else:
            self._other_labels_ = labels

    def _checked(self, X: Any, y: Any = None) -> tuple[Any, Any]:
        """X and the criteria, refused if their columns are not those of the fit."""
        self._require_fit()
        frame, name = as_frame(X, "X"), type(self).__name__
        names = vars(self).get("feature_names_in_")
        labels = self._other_labels_ if names is None else list(names)
        given = frame.labels if frame and not frame.flat else None
        if given != labels:
            if self._other_labels_ is None:
                validate_data(
                    self,
                    frame.native if frame else X,
                    reset=False,
                    skip_check_array=True,
                    ensure_2d=False,
                )
            # scikit-learn compares only plain strings, but years can be swapped too.
            if given and labels:
                raise ValueError(f"X has the columns {given}, but the fit had {labels}")
        X = _with_categories(frame, self._categories_[0], "X") or as_table(X)
        width = len(given) if given else as_table(X).shape[1]
        if width != self.n_features_in_:
            raise ValueError(
                f"X has {width} features, but {name} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return X, self._checked_criteria(y)

    def _checked_criteria(self, y: Any) -> Any:
        """y, or None if the model has no use for it."""
        if y is None or not self.model_.n_criteria:
            return None
        if not (frame := _with_categories(as_frame(y, "y"), self._categories_[1], "y")):
            return y
        given, known = frame.variable_names, (self.model_.names or [])[self.model_.n_features :]
        if given and known not in ([], given, _unnamed_criteria(len(known))):
            raise ValueError(f"y has the columns {given}, but the fit had {known}")
        return frame


def _with_categories(frame: Frame | None, categories: Categories, name: str) -> Frame | None:
    if frame:
        frame.categories = categories
    elif categories:
        raise ValueError(f"{name} must be a frame, since that of the fit had categories")
    return frame


def model_names(X: Frame | None, y: Frame | None, rows: Rows) -> list[str] | None:
    """A name for each of a model's variables and criteria, if X has names."""
    names = X.variable_names if X else None
    if names and rows.y is not None:
        return names + ((y and y.variable_names) or _unnamed_criteria(rows.y.shape[1]))
    return names


def _unnamed_criteria(count: int) -> list[str]:
    return [f"y{index}" for index in range(count)]
