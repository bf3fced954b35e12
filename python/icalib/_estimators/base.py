"""What all the estimators share: scikit-learn's conventions over one library model."""

import json
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from sklearn.base import (
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from .._abi import Floats
from .._context import OptionError, failing_together
from .._model import MaskedTable, Model
from .._rows import Rows, Table, as_table, column_names
from .._stages import run, warn_of_flags
from .parameters import Parameters, plain

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

METADATA_KEY = "icalib.estimator"


# Attributes that scikit-learn's own transformers would read when applied; ours read the model.
_MAP_ATTRIBUTES = ("components_", "mixing_", "mean_")


class Estimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Parameters):
    """Fits some stages, and applies the model that they make."""

    _NEEDS_Y: ClassVar[bool] = False

    model_: Model
    n_features_in_: int

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        raise NotImplementedError

    def _criteria(self, y: Any) -> Any:
        """`y` if this estimator reads it, else None."""
        return y if self._NEEDS_Y else None

    def fit(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, comm: "Comm | None" = None
    ) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Arrays and memory maps of float32 or float64 are read where they lie, in any layout.
            Other arrays that can be sliced by rows, such as h5py's and zarr's, are read in slabs.
        y : array-like of shape (n_samples,) or (n_samples, n_criteria), optional
            The external criteria. Estimators that use none ignore it.
        sample_weight : array-like of shape (n_samples,), optional
            A weight of k counts as k copies of its row, and 0 masks the row.
        comm : mpi4py.MPI.Comm, optional
            Every rank calls `fit` with its own rows and the same parameters, and all get the
            same model or an error.
        """
        if comm is None:
            rows, options, names = self._prepare(X, y, sample_weight)
        else:
            with failing_together(comm):
                rows, options, names = self._prepare(X, y, sample_weight)
        try:
            model = self._run(rows, options, comm)
        except OptionError as error:
            raise self._in_our_terms(error) from None
        except ValueError as error:
            if min(rows.x.shape) > 1:
                raise
            samples, features = rows.x.shape
            shape = f"X has {samples} sample(s) and {features} feature(s)"
            raise ValueError(f"{error} ({shape})") from None
        flat_y = (
            rows.y is not None and len(y.shape if hasattr(y, "shape") else np.asarray(y).shape) == 1
        )
        self._adopt(model.with_names(names) if names else model, rows.x.dtype.name, flat_y)
        if names is None and hasattr(X, "columns"):
            self._other_labels_ = list(X.columns)
        self._describe_rows(rows, options)
        warn_of_flags(model, type(self).__name__)
        return self

    def _prepare(
        self, X: Any, y: Any, sample_weight: Any
    ) -> tuple[Rows, dict[str, Any], list[str] | None]:
        if y is None and self._NEEDS_Y:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None")
        rows = Rows(X, self._criteria(y), sample_weight)
        if rows.x.shape[1] == 0:
            raise ValueError(
                f"X has 0 feature(s) (shape={rows.x.shape}) while a minimum of 1 is required."
            )
        names = column_names(X)
        if names and rows.y is not None:
            names += column_names(y) or _unnamed_criteria(rows.y.shape[1])
        return rows, self._options(), names

    def _run(self, rows: Rows, options: dict[str, Any], comm: "Comm | None") -> Model:
        stages = self._stages(rows.y is not None)
        return run(stages, rows, options, comm=comm, verbose=self.verbose)

    def _describe_rows(self, rows: Rows, options: dict[str, Any]) -> None:
        """Set the fitted attributes that have an entry for each row."""

    def _adopt(self, model: Model, dtype: str, flat_y: bool) -> None:
        """Forget any earlier fit, and stand for this model."""
        state = self.__dict__
        for name in [name for name in state if name.endswith("_")]:
            del state[name]
        self.model_ = model
        self.n_features_in_ = model.n_features
        self._dtype = dtype
        self._flat_y = flat_y
        if names := model.names:
            self.feature_names_in_ = np.array(names[: self.n_features_in_], dtype=object)

    @property
    def _model(self) -> Model:
        if "model_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def _unedited_model(self) -> Model:
        """The model, unless the caller has changed an attribute and would expect that to count."""
        for name in _MAP_ATTRIBUTES:
            if name in vars(self) and not _same(vars(self)[name], self._fetch(name)):
                raise ValueError(
                    f"{name} was changed after the fit, which cannot change the model. "
                    "Edit a copy instead; to take components out, call remove_components."
                )
        return self._model

    def _fetch(self, attribute: str) -> Any:
        return getattr(type(self), attribute).fetch(self)

    def _array(self, name: str, cluster: int = 0) -> Floats:
        return self._model[name, cluster].astype(self._dtype, copy=False)

    def _checked(self, X: Any, y: Any = None) -> tuple[Table, Any]:
        """X and the criteria, refused if their columns are not those of the fit."""
        model = self._model
        if "_other_labels_" in vars(self) and hasattr(X, "columns"):
            # scikit-learn checks only labels that are text, but years can be swapped too.
            if (given := list(X.columns)) != self._other_labels_:
                raise ValueError(
                    f"X has the columns {given}, but the fit had {self._other_labels_}"
                )
        elif type(X) is not np.ndarray or "feature_names_in_" in vars(self):
            validate_data(self, X, reset=False, skip_check_array=True, ensure_2d=False)
        table = as_table(X)
        if table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return table, self._checked_criteria(model, y)

    def _checked_criteria(self, model: Model, y: Any) -> Any:
        if y is None or not model.n_criteria:
            return None
        given, known = column_names(y), (model.names or [])[model.n_features :]
        if given and known not in ([], given, _unnamed_criteria(len(known))):
            raise ValueError(f"y has the columns {given}, but the fit had {known}")
        return y

    def transform(self, X: Any, y: Any = None, *, cluster: int | None = None) -> Floats:
        """Give the components of each row: those of all clusters side by side, or of one."""
        return self._transform(X, y, cluster)

    def _transform(self, X: Any, y: Any = None, cluster: int | None = None) -> Floats:
        """`transform`, without the container that ``set_output`` wraps around its result."""
        model = self._unedited_model()
        return model.transform(*self._checked(X, y), cluster=cluster, **self._machine_options())

    def fit_transform(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, comm: "Comm | None" = None
    ) -> Floats:
        """Fit the model and give the components of X: NaN for a skipped row that holds NaN."""
        self.fit(X, y, sample_weight, comm=comm)
        rows = Rows(X, y if self.model_.n_criteria else None)
        return self._on_fitted_rows(self.model_.transform, rows)

    def _on_fitted_rows(self, apply: Callable[..., Floats], rows: Rows) -> Floats:
        """Apply the model to the rows of its fit, which may have skipped some bad ones."""
        options = self._machine_options()
        try:
            return apply(rows.x, rows.y, **options)
        except ValueError:
            parts = [_skipping_bad_rows(apply, rows.slab(span), options) for span in rows.spans()]
            return np.concatenate(parts)

    def inverse_transform(self, X: Any, y: Any = None, *, cluster: int | None = None) -> Floats:
        """Rebuild rows from one cluster's components. What the projection discarded stays lost."""
        model = self._unedited_model()
        y = self._checked_criteria(model, y)
        return model.inverse_transform(X, y, cluster=cluster, **self._machine_options())

    def remove_components(
        self, X: Any, components: int | Iterable[int], y: Any = None, *, cluster: int | None = None
    ) -> Floats:
        """Subtract some of one cluster's components from X, and keep all else."""
        model = self._unedited_model()
        X, y = self._checked(X, y)
        return model.remove_components(X, components, y, cluster=cluster, **self._machine_options())

    def _correlations(self, X: Any, y: Any, sample_weight: Any) -> list[MaskedTable]:
        model, options = self._model, self._machine_options()
        X, _ = self._checked(X, y)
        return [
            model.correlations(X, y, sample_weight, cluster=cluster, **options)
            for cluster in range(model.n_clusters)
        ]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the library's model file, which `icalib.load`, C and the command all open."""
        model = self._model
        parameters = plain(self.get_params())
        note = {
            "class": type(self).__name__,
            "parameters": parameters,
            "dtype": self._dtype,
            "flat_y": self._flat_y,
        }
        model.with_metadata(METADATA_KEY, json.dumps(note).encode()).save(path)

    @property
    def flags_(self) -> dict[str, str]:
        """Reasons not to trust the fit: each flag's name and what it means."""
        return self._model.flags

    @property
    def converged_(self) -> bool:
        """Whether every iteration of the fit reached its tolerance."""
        return "not_converged" not in self._model.flags

    @property
    def _n_features_out(self) -> int:
        return sum(self._model.n_components)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.target_tags.required = tags.target_tags.multi_output = self._NEEDS_Y
        return tags


def _unnamed_criteria(count: int) -> list[str]:
    return [f"y{index}" for index in range(count)]


def _same(first: Any, second: Any) -> bool:
    """Whether two arrays, or two lists of arrays, are equal."""
    if isinstance(second, list):
        return len(first) == len(second) and all(map(np.array_equal, first, second))
    return np.array_equal(first, second)


def _skipping_bad_rows(
    apply: Callable[..., Floats], slab: list[Any], options: dict[str, Any]
) -> Floats:
    x, y, _ = slab
    good = np.isfinite(x).all(axis=1)
    if y is not None:
        good &= np.isfinite(y).all(axis=1)
    values = apply(x[good], None if y is None else y[good], **options)
    result = np.full((len(good), values.shape[1]), np.nan, values.dtype)
    result[good] = values
    return result
