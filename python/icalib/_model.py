"""A fitted ``ica_model``: its arrays, its files, and applying it to rows."""

import operator
import os
from collections.abc import Callable, Iterable, Sequence
from ctypes import c_char_p, c_double, c_int64, c_void_p, create_string_buffer, string_at
from functools import cached_property, partial
from typing import Any

import numpy as np

from ._abi import Floats, Matrix, c_index, c_text, lib, view, views
from ._applying import Step, apply
from ._arrays import as_floats
from ._context import Context
from ._data import Data
from ._rows import Rows
from ._tables import ARRAYS, entries, flags_in, refuse_fitting_options

MaskedTable = np.ma.MaskedArray[Any, np.dtype[np.float64]]


class Model:
    """An immutable model of the C library: one affine map for each cluster, and a membership rule.

    `icalib.fit` returns one, and a fitted estimator holds one as ``model_``. Its methods take
    rows by position and check no column names. Those that apply it also take

    out : ndarray, optional
        Where to write the result, such as a `numpy.memmap`. By default a new array, of float32
        if the input is float32 and otherwise of float64.
    **options
        The library's ``threads`` and ``instruction_set``; and ``missing="drop"``, which gives NaN
        for a row that holds NaN or infinity, in place of an error.
    """

    _free = lib.ica_model_free

    def __init__(self, handle: c_void_p) -> None:
        self.handle = handle

    def __del__(self) -> None:
        self._free(self.handle)

    def __reduce__(self) -> tuple[Callable[[bytes], "Model"], tuple[bytes]]:
        return Model.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        stages = " + ".join(self.stages)
        sizes = f"{self.n_features} variables, components {self.n_components}"
        return f"<Model {stages}: {sizes}, kind {self.kind!r}, release {self.release}>"

    @staticmethod
    def from_matrices(center: Any, unmixing: Any, mixing: Any = None) -> "Model":
        """Another tool's decomposition, to apply, to save, or to refine as the base of a rotation.

        Parameters
        ----------
        center : array-like of shape (n_features,), or None for zeros
        unmixing : array-like of shape (n_components, n_features)
            Gives the sources from ``X - center``.
        mixing : array-like of shape (n_features, n_components), optional
            Must undo `unmixing`. By default its pseudo-inverse.
        """
        matrices = [
            None if center is None else _matrix(np.atleast_2d(center), "center"),
            _matrix(unmixing, "unmixing"),
            None if mixing is None else _matrix(mixing, "mixing"),
        ]
        return _made_by(lib.ica_model_from_matrices, *views(matrices))

    @property
    def n_features(self) -> int:
        """The number of columns of X."""
        return int(lib.ica_model_variables(self.handle))

    @property
    def n_criteria(self) -> int:
        """The number of columns of y; 0 if the fit used none."""
        return int(lib.ica_model_criteria(self.handle))

    @property
    def n_clusters(self) -> int:
        """The number of clusters; 1 for a global model."""
        return int(lib.ica_model_clusters(self.handle))

    @cached_property
    def n_components(self) -> tuple[int, ...]:
        """The number of components in each cluster."""
        return tuple(lib.ica_model_components(self.handle, c) for c in range(self.n_clusters))

    @property
    def stages(self) -> tuple[str, ...]:
        """The projection that made the model, then the rotation if there was one."""
        names = lib.ica_model_projection(self.handle), lib.ica_model_rotation(self.handle)
        return tuple(name.decode() for name in names if name)

    @property
    def kind(self) -> str:
        """What the model can do: "components"; "residual", which needs y; or "regression" or
        "pursuit", which predict."""
        return str(lib.ica_model_kind(self.handle).decode())

    @property
    def release(self) -> str:
        """The release of the library that made the model."""
        return str(lib.ica_model_release(self.handle).decode())

    @property
    def options(self) -> dict[str, dict[str, str]]:
        """For each stage, the value of each option that it read, as text; none from 1.0.0."""
        options: dict[str, dict[str, str]] = {}
        for entry in entries(partial(lib.ica_model_setting_at, self.handle)):
            stage, key, value = map(os.fsdecode, (entry.stage, entry.key, entry.value))
            options.setdefault(stage, {})[key] = value
        return options

    @property
    def flags(self) -> dict[str, str]:
        """Reasons not to trust the fit: each flag's name and what it means."""
        return {flag.name: flag.text for flag in flags_in(lib.ica_model_flags(self.handle))}

    @property
    def names(self) -> list[str] | None:
        """The names of the variables and then the criteria, if the model carries any."""
        if lib.ica_model_name(self.handle, 0) is None:
            return None
        columns = range(self.n_features + self.n_criteria)
        return [os.fsdecode(lib.ica_model_name(self.handle, column)) for column in columns]

    def get(self, name: str, cluster: int = 0) -> Floats | None:
        """Copy a named 2-D array, such as ``"unmixing"``; None if this model does not have it."""
        where = (self.handle, c_index(cluster), c_text(name))
        rows, cols = c_int64(), c_int64()
        with Context.borrow() as context:
            context.call(lib.ica_model_shape, *where, rows, cols)
            if not rows.value and not cols.value:
                return None
            array = np.empty((rows.value, cols.value))
            context.call(lib.ica_model_get, *where, view(array))
        return array

    def __getitem__(self, key: str | tuple[str, int]) -> Floats:
        """``model[name]`` or ``model[name, cluster]``: as `get`, but a KeyError for None."""
        array = self.get(key) if isinstance(key, str) else self.get(*key)
        if array is None:
            raise KeyError(key)
        return array

    def arrays(self, cluster: int = 0) -> dict[str, Floats]:
        """Copy every array of one cluster, and those of the whole model."""
        return {name: array for name in ARRAYS if (array := self.get(name, cluster)) is not None}

    def metadata(self, key: str) -> bytes | None:
        """The bytes that a front end stored under `key`."""
        size = c_int64()
        address = lib.ica_model_metadata(self.handle, c_text(key), size)
        return None if address is None else string_at(address, size.value)

    def with_names(self, names: Sequence[str]) -> "Model":
        """A copy that carries a name for each variable and then each criterion."""
        texts = (c_char_p * len(names))(*map(c_text, names))
        return _made_by(lib.ica_model_with_names, self.handle, texts, len(names))

    def with_metadata(self, key: str, value: bytes) -> "Model":
        """A copy that carries `value` under `key`."""
        return _made_by(lib.ica_model_with_metadata, self.handle, c_text(key), value, len(value))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, replacing any old one atomically."""
        with Context.borrow() as context:
            context.call(lib.ica_model_save, self.handle, c_text(path))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Model":
        """Read a model file, whichever front end wrote it."""
        os.stat(path)  # for FileNotFoundError, which a status cannot tell from other failures
        return _made_by(lib.ica_model_load, c_text(path))

    def to_bytes(self) -> bytes:
        """The contents of the model's file."""
        size = c_int64()
        with Context.borrow() as context:
            context.call(lib.ica_model_save_buffer, self.handle, None, 0, size)
            buffer = create_string_buffer(size.value)
            context.call(lib.ica_model_save_buffer, self.handle, buffer, size.value, size)
        return buffer.raw

    @staticmethod
    def from_bytes(contents: bytes) -> "Model":
        """The model whose file has these contents."""
        return _made_by(lib.ica_model_load_buffer, bytes(contents), len(contents))

    def transform(
        self,
        X: Any,
        y: Any = None,
        *,
        cluster: int | None = None,
        out: Floats | None = None,
        **options: Any,
    ) -> Floats:
        """Project rows onto one cluster's components, or onto all clusters' side by side."""
        clusters = range(len(self.n_components)) if cluster is None else [self._cluster(cluster)]
        steps = [(self._step(lib.ica_transform, c), self.n_components[c]) for c in clusters]
        return apply(Rows(X, y), steps, out, options)

    def inverse_transform(
        self,
        sources: Any,
        y: Any = None,
        *,
        cluster: int | None = None,
        out: Floats | None = None,
        **options: Any,
    ) -> Floats:
        """Rebuild rows from one cluster's sources. What the projection discarded stays lost."""
        step = self._step(lib.ica_inverse_transform, self._cluster(cluster))
        return apply(Rows(sources, y), [(step, self.n_features)], out, options)

    def remove_components(
        self,
        X: Any,
        components: int | Iterable[int],
        y: Any = None,
        *,
        cluster: int | None = None,
        out: Floats | None = None,
        **options: Any,
    ) -> Floats:
        """Subtract some of one cluster's components and keep all else. `out` may be `X` itself."""
        chosen = component_indices(components)
        indices = (c_int64 * len(chosen))(*map(c_index, chosen))
        step = self._step(lib.ica_remove_components, self._cluster(cluster), indices, len(chosen))
        return apply(Rows(X, y), [(step, self.n_features)], out, options, in_place=out is X)

    def memberships(
        self, X: Any, y: Any = None, *, out: Floats | None = None, **options: Any
    ) -> Floats:
        """Each row's membership in each cluster; from X alone if `y` is None."""
        step = self._step(lib.ica_memberships)
        return apply(Rows(X, y), [(step, self.n_clusters)], out, options)

    def log_likelihood(self, X: Any, y: Any = None, **options: Any) -> Floats:
        """The log of each row's probability density, for a model from AMICA."""
        return apply(Rows(X, y), [(self._step(lib.ica_log_likelihood), 1)], None, options).ravel()

    def predict(
        self, X: Any, *, cluster: int | None = None, out: Floats | None = None, **options: Any
    ) -> Floats:
        """Predict the criteria: by one cluster, or by all, blended by their memberships."""

        def step(context: Context, x: Matrix | None, _y: object, result: Matrix | None) -> None:
            if cluster is None:
                context.call(lib.ica_predict, self.handle, x, result)
            else:
                context.call(lib.ica_predict_cluster, self.handle, c_index(cluster), x, result)

        return apply(Rows(X), [(step, self.n_criteria)], out, options)

    def correlations(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        cluster: int | None = None,
        **options: Any,
    ) -> MaskedTable:
        """Correlate the columns of X, then of y, with one cluster's components.

        The rows of columns that are constant inside the cluster are masked, and print as dashes.
        """
        refuse_fitting_options(options.keys())
        cluster = self._cluster(cluster)
        rows = Rows(X, y, sample_weight)
        columns = rows.x.shape[1] + (0 if rows.y is None else rows.y.shape[1])
        table, constant = np.empty((columns, self.n_components[cluster])), np.empty((columns, 1))
        with (
            Context.borrow(options) as context,
            Data(rows, context) as data,
            context.interruptible(),
        ):
            results = views((table, constant))
            context.call(lib.ica_correlations, self.handle, cluster, data.handle, *results)
        return np.ma.MaskedArray(table, np.repeat(constant != 0, table.shape[1], axis=1))

    def mutual_information_reduction(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        cluster: int | None = None,
        **options: Any,
    ) -> float:
        """The mutual information that one cluster's unmixing removes from X, in nats a row."""
        cluster, nats = self._cluster(cluster), c_double()
        with (
            Context.borrow(options) as context,
            Data(Rows(X, y, sample_weight), context) as data,
            context.interruptible(),
        ):
            bound = self.handle, cluster, data.handle
            context.call(lib.ica_mutual_information_reduction, *bound, nats)
        return nats.value

    def _cluster(self, cluster: int | None) -> int:
        clusters = len(self.n_components)
        if cluster is None and clusters == 1:
            return 0
        if cluster is None or not 0 <= cluster < clusters:
            raise ValueError(f"cluster must be from 0 to {clusters - 1}, not {cluster}")
        return operator.index(cluster)

    def _step(self, function: Callable[..., int], *leading: Any) -> Step:
        return lambda context, *matrices: context.call(function, self.handle, *leading, *matrices)


def component_indices(components: int | Iterable[int]) -> list[int]:
    """One index or several, as a list."""
    chosen = list(components) if isinstance(components, Iterable) else [components]
    if any(isinstance(index, bool | np.bool_) for index in chosen):
        raise ValueError("components takes indices, not a mask: use numpy.flatnonzero")
    return list(map(operator.index, chosen))


def _made_by(function: Callable[..., int], *arguments: Any) -> Model:
    with Context.borrow() as context:
        return Model(context.make(function, *arguments))


def _matrix(values: Any, name: str) -> Floats:
    matrix = as_floats(values, name)
    if matrix.ndim != 2:
        raise ValueError(f"{name} must be 2-D, but its shape is {matrix.shape}")
    return matrix
