"""Applying centres, unmixing and mixing matrices that the user has edited."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from .._abi import Floats
from .._model import Model, component_indices
from .._rows import Rows


class EditedModel:
    """Stands in for a `Model`, with other matrices in each cluster.

    The library takes only a mixing matrix that undoes the unmixing one, and a zeroed column does
    not. So these are plain products in NumPy, as in scikit-learn.
    """

    def __init__(
        self, model: Model, centers: Sequence[Any], unmixings: Sequence[Any], mixings: Sequence[Any]
    ) -> None:
        if not len(centers) == len(unmixings) == len(mixings) == model.n_clusters:
            raise ValueError(f"an edited attribute must keep its {model.n_clusters} clusters")
        self._model = model
        self._centers, self._unmixings, self._mixings = (
            [np.asarray(each, np.float64) for each in arrays]
            for arrays in (centers, unmixings, mixings)
        )
        self.n_components = tuple(map(len, self._unmixings))

    def transform(self, X: Any, y: Any, *, cluster: int | None, **options: Any) -> Floats:
        model = self._model
        clusters = range(model.n_clusters) if cluster is None else [model._cluster(cluster)]

        def sources(x: Floats, y: Floats | None) -> Floats:
            return np.hstack([(x - self._origin(y, c)) @ self._unmixings[c].T for c in clusters])

        return _apply(sources, Rows(X, y), options)

    def inverse_transform(self, X: Any, y: Any, *, cluster: int | None, **options: Any) -> Floats:
        c = self._model._cluster(cluster)
        return _apply(lambda s, y: self._origin(y, c) + s @ self._mixings[c].T, Rows(X, y), options)

    def remove_components(
        self,
        X: Any,
        components: int | Iterable[int],
        y: Any,
        *,
        cluster: int | None,
        **options: Any,
    ) -> Floats:
        c = self._model._cluster(cluster)
        chosen, count = component_indices(components), self.n_components[c]
        if len(set(chosen) & set(range(count))) < len(chosen):
            raise ValueError(f"components must be different, and from 0 to {count - 1}")
        unmixing, mixing = self._unmixings[c][chosen], self._mixings[c][:, chosen]
        return _apply(
            lambda x, y: x - (x - self._origin(y, c)) @ unmixing.T @ mixing.T, Rows(X, y), options
        )

    def as_model(self) -> Model:
        """The library's model with these matrices, if it can hold them."""
        if self._model.n_clusters > 1 or self._model.kind != "components":
            raise ValueError("the fit has clusters or criteria")
        model = Model.from_matrices(self._centers[0], self._unmixings[0], self._mixings[0])
        return model.with_names(names) if (names := self._model.names) else model

    def _origin(self, y: Floats | None, cluster: int) -> Floats:
        """The rows whose sources are 0: the centre, and in a residual model the criteria's part."""
        model, center = self._model, self._centers[cluster]
        if model.kind != "residual":
            return center
        if y is None:
            raise ValueError("this model needs y")
        no_sources = np.zeros((len(y), model.n_components[cluster]))
        complete = model.inverse_transform(no_sources, y, cluster=cluster, missing="drop")
        return complete - model["center", cluster] + center


def _apply(function: Callable[[Any, Any], Floats], rows: Rows, options: dict[str, Any]) -> Floats:
    """Apply a function of x and y to each span, and treat gaps as the library does."""
    results = []
    for span in rows.spans(small=True):
        x, y, _ = rows.slab(span)
        with np.errstate(invalid="ignore"):
            results.append(function(x, y).astype(rows.x.dtype, copy=False))
        for name, table in {"x": x, "y": y}.items():
            gaps = np.empty((0, 2), int) if table is None else np.argwhere(~np.isfinite(table))
            if len(gaps) and options.get("missing") != "drop":
                error = ValueError(f"{name}[{gaps[0, 0]}, {gaps[0, 1]}] is NaN or infinite")
                rows.locate(error, span.start)
                raise error
            results[-1][gaps[:, 0]] = np.nan
    return np.concatenate(results)
