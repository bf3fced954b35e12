"""Remembering the columns of a fit, and holding later input to them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from .._frames import Categories, Frame, as_frame
from .._model import Model
from .._ranks import failing_together, gathered
from .._rows import Rows, as_table

if TYPE_CHECKING:
    from mpi4py.MPI import Comm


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
        """Take X's labels, and the categories of X and of y."""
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
        frame = as_frame(X, "X")
        given = frame.labels if frame and not frame.flat else None
        names = vars(self).get("feature_names_in_")
        labels = self._other_labels_ if names is None else list(names)
        if given != labels:
            if self._other_labels_ is None:
                native = frame.native if frame else X
                validate_data(self, native, reset=False, skip_check_array=True, ensure_2d=False)
            # scikit-learn compares only plain strings, but years can be swapped too.
            if given and labels:
                raise ValueError(f"X has the columns {given}, but the fit had {labels}")
        X = _with_categories(frame, self._categories_[0], "X") or as_table(X)
        width = len(given) if given else as_table(X).shape[1]
        if width != self.n_features_in_:
            raise ValueError(
                f"X has {width} features, but {type(self).__name__} is expecting "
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


def rows_to_fit(X: Any, y: Any, sample_weight: Any, comm: "Comm | None") -> Rows:
    """The rows, with a dummy variable for each category."""
    with failing_together(comm):
        frames = as_frame(X, "X"), as_frame(y, "y")
    if comm is not None or any(frames):
        _learn_categories(frames, comm)
    with failing_together(comm):
        rows = Rows(frames[0] or X, frames[1] or y, sample_weight)
        if rows.x.shape[1] == 0:
            raise ValueError(
                f"X has 0 feature(s) (shape={rows.x.shape}) while a minimum of 1 is required."
            )
    return rows


def _learn_categories(frames: Sequence[Frame | None], comm: "Comm | None") -> None:
    """Give each frame the categories that it has on any rank."""
    with failing_together(comm):
        own = [
            (frame.find_categories(), len(frame.native)) if frame else ([], 0) for frame in frames
        ]
    of_all_ranks = zip(*gathered(comm, own), strict=True)
    with failing_together(comm):
        for frame, parts in zip(frames, of_all_ranks, strict=True):
            if frame:
                frame.adopt_categories(parts)


def _with_categories(frame: Frame | None, categories: Categories, name: str) -> Frame | None:
    if frame:
        frame.categories = categories
    elif categories:
        raise ValueError(f"{name} must be a frame, since that of the fit had categories")
    return frame


def labels_and_categories(rows: Rows) -> tuple[list[Any] | None, tuple[Categories, Categories]]:
    """X's labels, then the categories of X and of y."""
    X, y = rows.frames.values()
    return X.labels if X else None, (X.categories if X else [], y.categories if y else [])


def model_names(rows: Rows) -> list[str] | None:
    """A name for each of a model's variables and criteria, if X has names."""
    X, y = rows.frames.values()
    names = X.variable_names if X else None
    if names and rows.y is not None:
        return names + ((y and y.variable_names) or _unnamed_criteria(rows.y.shape[1]))
    return names


def column_names(model: Model, count: int) -> list[str]:
    """A label for each of a model's variables and then for criteria, `count` in all."""
    names = model.names or [f"x{column}" for column in range(model.n_features)]
    unnamed = _unnamed_criteria(count - model.n_features)
    return (names + unnamed[len(names) - model.n_features :])[:count]


def _unnamed_criteria(count: int) -> list[str]:
    return [f"y{index}" for index in range(count)]
