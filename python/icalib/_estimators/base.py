"""What all the estimators share: scikit-learn's conventions over one library model."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone

from .._abi import Floats
from .._context import OptionError
from .._model import MaskedTable, Model
from .._ranks import failing_together
from .._rows import Rows
from .._stages import rerun, run
from .._tables import STARTS, with_projection
from .._warnings import warn_of_flags
from .columns import Columns, labels_and_categories, model_names, rows_to_fit
from .edits import EditedModel
from .parameters import Parameters, plain

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

# A model file's metadata: the estimator as JSON, and the fit's own model if the file has another.
METADATA_KEY = "icalib.estimator"
FIT_KEY = "icalib.fit"


class Estimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Parameters, Columns):
    """Fits some stages, and applies the model that they make.

    A subclass has a constructor that calls ``self._keep(locals())``, `_STAGES` and `_OPTIONS`.
    """

    _NEEDS_Y: ClassVar[bool] = False
    # The attributes for the centre, the unmixing and the mixing, which the user may edit.
    _MATRICES: ClassVar[tuple[str, str, str]]

    # The model that the stages made, if `model_` has other matrices and so lacks its diagnostics.
    _fit_model_: Model | None = None

    def _criteria(self, y: Any) -> Any:
        """`y` if this estimator reads it, else None."""
        return y if self._NEEDS_Y else None

    def fit(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, comm: "Comm | None" = None
    ) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array-like or frame of shape (n_samples, n_features)
            Arrays and memory maps of float32 or float64 are read where they lie, in any layout.
            Other arrays that can be sliced by rows, such as h5py's and Dask's, are read in slabs.
            A frame's columns of categories become dummies.
        y : array-like of shape (n_samples,) or (n_samples, n_criteria), optional
            The external criteria. Estimators that use none ignore it.
        sample_weight : array-like of shape (n_samples,), optional
            A weight of k counts as k copies of its row, and 0 masks the row.
        comm : mpi4py.MPI.Comm, optional
            Every rank calls `fit` with its own rows and the same parameters, and all get the
            same model or an error.
        """
        self._fit(X, y, sample_weight, comm)
        return self

    def refit(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, comm: "Comm | None" = None
    ) -> Self:
        """Return a new estimator, fitted to new rows by starting from this one, which is unchanged.

        Each cluster keeps its place, and each component its place and sign, so that the two fits
        can be compared. The arguments are those of `fit`. X must have the same columns, though
        some of their categories may be absent.
        """
        with failing_together(comm):
            model = self._model
            stages = with_projection(self._stages(self._criteria(y) is not None))
            if model.stages[0] != "imported" and stages != model.stages:
                raise ValueError(
                    f"a refit runs the fit's own stages, {' and '.join(model.stages)}, but the "
                    f"parameters and y now call for {' and '.join(stages)}"
                )
        successor: Self = clone(self)
        successor._fit(X, y, sample_weight, comm, previous=self)
        return successor

    def _fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any,
        comm: "Comm | None",
        previous: "Estimator | None" = None,
    ) -> Rows:
        name = type(self).__name__
        with failing_together(comm):
            if y is None and self._NEEDS_Y:
                raise ValueError(f"{name} requires y to be passed, but the target y is None")
            y = self._criteria(y)
            options = self._options(y is not None)
        if comm is not None:
            first_seed = comm.bcast(options.get("seed"))
            if not isinstance(getattr(self, "random_state", 0), int | np.integer):
                options["seed"] = first_seed  # each rank has drawn its own
        if previous is None:
            rows = rows_to_fit(X, y, sample_weight, comm)
        else:
            with failing_together(comm):
                rows = Rows(*previous._checked(X, y), sample_weight)
            options |= dict.fromkeys(STARTS)
        try:
            if previous is None:
                model = self._run(rows, options, comm)
            else:
                model = rerun(previous._model, rows, options, comm, self.verbose)
        except OptionError as error:
            raise self._in_our_terms(error) from None
        except ValueError as error:
            if min(rows.x.shape) > 1:
                raise
            samples, features = rows.x.shape
            shape = f"X has {samples} sample(s) and {features} feature(s)"
            raise ValueError(f"{error} ({shape})") from None
        names = model_names(rows)
        dtype = "float32" if rows.x.dtype.itemsize == 4 else "float64"
        self._adopt(model.with_names(names) if names else model, dtype, rows.flat_y)
        self._remember_columns(*labels_and_categories(rows))
        self._finish(rows)
        warn_of_flags(self._model, name, self._OPTIONS)
        return rows

    def _run(self, rows: Rows, options: dict[str, Any], comm: "Comm | None") -> Model:
        stages = self._stages(rows.y is not None)
        return run(stages, rows, options, comm=comm, verbose=self.verbose)

    def _finish(self, rows: Rows) -> None:
        """Set whatever else a fit leaves, once the model is adopted."""

    def _adopt(self, model: Model, dtype: str, flat_y: bool) -> None:
        """Forget any earlier fit, and stand for this model."""
        state = self.__dict__
        for name in [name for name in state if name.endswith("_")]:
            del state[name]
        self.model_ = model
        self._dtype = dtype
        self._flat_y = flat_y

    @property
    def _model(self) -> Model:
        """The model with the fit's flags and diagnostics."""
        self._require_fit()
        return self._fit_model_ or self.model_

    def _array(self, name: str, cluster: int = 0) -> Floats:
        return self._model[name, cluster].astype(self._dtype, copy=False)

    def _applied_model(self) -> Model | EditedModel:
        """`model_`, with any edits to the attributes that hold its matrices."""
        self._require_fit()
        state = vars(self)
        for name in self._MATRICES:
            if name in state and not _same(state[name], getattr(type(self), name).fetch(self)):
                return EditedModel(self.model_, *map(self._by_cluster, self._MATRICES))
        return self.model_

    def _by_cluster(self, attribute: str) -> Any:
        """An attribute, with an entry for each cluster."""
        raise NotImplementedError

    def transform(self, X: Any, y: Any = None, *, cluster: int | None = None) -> Floats:
        """Give the components of each row: those of all clusters side by side, or of one."""
        return self._transform(X, y, cluster)

    def _transform(self, X: Any, y: Any = None, cluster: int | None = None) -> Floats:
        """`transform`, without the container that ``set_output`` wraps around its result."""
        model = self._applied_model()
        return model.transform(*self._checked(X, y), cluster=cluster, **self._apply_options())

    def fit_transform(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, comm: "Comm | None" = None
    ) -> Floats:
        """Fit the model and give the components of X: NaN for a skipped row that holds NaN."""
        rows = self._fit(X, y, sample_weight, comm)
        y = rows.y if self.model_.n_criteria else None
        return self.model_.transform(rows.x, y, **self._options_for_fitted(rows))

    def _options_for_fitted(self, rows: Rows) -> dict[str, Any]:
        """The options to apply the model to its own rows, where a weight of 0 may hide NaN."""
        return self._apply_options() | ({} if rows.weights is None else {"missing": "drop"})

    def inverse_transform(self, X: Any, y: Any = None, *, cluster: int | None = None) -> Floats:
        """Rebuild rows from one cluster's components. What the projection discarded stays lost."""
        model = self._applied_model()
        y = self._checked_criteria(y)
        return model.inverse_transform(X, y, cluster=cluster, **self._apply_options())

    def remove_components(
        self, X: Any, components: int | Iterable[int], y: Any = None, *, cluster: int | None = None
    ) -> Floats:
        """Subtract some of one cluster's components from X, and keep all else."""
        model = self._applied_model()
        X, y = self._checked(X, y)
        return model.remove_components(X, components, y, cluster=cluster, **self._apply_options())

    def _correlations(self, X: Any, y: Any, sample_weight: Any) -> list[MaskedTable]:
        X, criteria = self._checked(X, y)
        model, options = self.model_, self._apply_options()
        y = y if criteria is None else criteria
        return [
            model.correlations(X, y, sample_weight, cluster=cluster, **options)
            for cluster in range(model.n_clusters)
        ]

    def mutual_information_reduction(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, cluster: int | None = None
    ) -> float:
        """How much less mutual information the components have than X, in nats for each row.

        It scores any method, higher being better. With fewer components than columns, compare
        only fits that span the same subspace.
        """
        X, y = self._checked(X, y)
        return self.model_.mutual_information_reduction(
            X, y, sample_weight, cluster=cluster, **self._apply_options()
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the library's model file, which `icalib.load`, C and the command all open."""
        model = self._applied_model()
        if isinstance(model, EditedModel):
            try:
                model = model.as_model()
            except ValueError as error:
                raise ValueError(
                    f"a model file cannot hold the edited matrices, though a pickle can: {error}"
                ) from None
        if model is not self._model:
            model = model.with_metadata(FIT_KEY, self._model.to_bytes())
        note = {
            "class": type(self).__name__,
            "parameters": plain(self.get_params()),
            "dtype": self._dtype,
            "flat_y": self._flat_y,
        }
        if any(self._categories_):
            labels = getattr(self, "feature_names_in_", None)
            note |= {
                "categories": self._categories_,
                "labels": None if labels is None else list(labels),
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
        return sum(self._applied_model().n_components)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.target_tags.required = tags.target_tags.multi_output = self._NEEDS_Y
        tags.input_tags.allow_nan = (
            isinstance(self.options, Mapping) and self.options.get("missing") == "drop"
        )
        return tags


def _same(first: Any, second: Any) -> bool:
    """Whether two arrays, or two lists of arrays, are equal."""
    if isinstance(second, list):
        return len(first) == len(second) and all(map(np.array_equal, first, second))
    return np.array_equal(first, second)
