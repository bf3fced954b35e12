"""Estimators whose model is an affine map for each fuzzy cluster."""

from math import prod
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from .._abi import Floats
from .._model import MaskedTable
from .._rows import Rows
from .._stored import SLAB_BYTES, temporary_array
from .._warnings import warn
from .attributes import fitted
from .base import Estimator
from .report import Report, report_on

Clusters = int | Literal["choose"]


class Clustered(Estimator):
    """Gives the memberships, and lists with an entry for each cluster, as attributes."""

    _OPTIONS: ClassVar[dict[str, str]] = {
        "n_clusters": "clusters",
        "n_components": "components",
        "fuzziness": "fuzziness",
        "standardize": "standardize",
        "init": "initial_memberships",
        "max_iter": "cluster_max_iter",
        "tol": "cluster_tol",
        "n_init": "cluster_restarts",
    }

    _MATRICES = ("centers_", "components_", "mixing_")

    def _by_cluster(self, attribute: str) -> Any:
        return getattr(self, attribute)

    def _finish(self, rows: Rows) -> None:
        """Find the memberships now, since the caller may go on to change the rows."""
        shape, dtype, out = (rows.count, self.model_.n_clusters), rows.x.dtype, None
        limited = rows.out_of_core or (self.options or {}).get("memory_limit") is not None
        if limited and prod(shape) * dtype.itemsize > SLAB_BYTES:
            try:
                out = temporary_array(shape, dtype)
            except OSError as error:
                warn(f"memberships_ and labels_ are left out, with no room in a file: {error}")
                return
        y = rows.y if self.model_.n_criteria else None
        options = self._options_for_fitted(rows)
        self.memberships_ = self.model_.memberships(rows.x, y, out=out, **options)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if isinstance(state.get("memberships_"), np.memmap) and not state["memberships_"].filename:
            del state["memberships_"]  # which memory may not hold
        return state

    def memberships(self, X: Any, y: Any = None) -> Floats:
        """Each row's membership in each cluster; from X alone if `y` is None."""
        return self._model.memberships(*self._checked(X, y), **self._apply_options())

    def correlations(self, X: Any, y: Any = None, sample_weight: Any = None) -> list[MaskedTable]:
        """For each cluster, the correlations of the columns of X, then of y, with its components.

        The rows of columns that are constant inside a cluster are masked, and print as dashes.
        """
        return self._correlations(X, y, sample_weight)

    def report(self) -> Report:
        """What sets each cluster apart, and any regressions and scores, as pandas frames."""
        return report_on(self._model)

    def _each(self, name: str) -> list[Floats]:
        return [self._array(name, cluster) for cluster in range(self._model.n_clusters)]

    def _each_flat(self, name: str) -> list[Floats]:
        """An array with an entry for each component; a cluster may have none."""
        model = self._model
        return [
            self._array(name, cluster).ravel() if components else np.empty(0, self._dtype)
            for cluster, components in enumerate(model.n_components)
        ]

    def _figure(self, name: str) -> float | None:
        value = self._model.get(name)
        return None if value is None else float(value.item())

    @fitted
    def memberships_(self) -> Floats:
        """(n_samples, n_clusters), for the fitted rows; NaN for a skipped row that holds NaN.

        After a large fit on stored rows or under ``memory_limit``, it maps a temporary file.
        """
        self._require_fit()
        raise AttributeError("the memberships were not saved: call memberships(X, y)")

    @fitted
    def labels_(self) -> NDArray[np.intp]:
        """The cluster of each fitted row's largest membership; -1 where that is NaN."""
        return labels_from(self.memberships_)

    @fitted
    def centers_(self) -> Floats:
        """(n_clusters, n_features): each cluster's mean of X."""
        return np.concatenate(self._each("center"))

    @fitted
    def sizes_(self) -> Floats:
        """(n_clusters,): each cluster's summed memberships; largest first, but for a refit."""
        return np.concatenate(self._each("size")).ravel()

    @property
    def n_clusters_(self) -> int:
        """The number of clusters, which ``n_clusters="choose"`` decides."""
        return self._model.n_clusters

    @property
    def n_components_(self) -> tuple[int, ...]:
        """The number of components in each cluster."""
        return self._model.n_components

    @fitted
    def components_(self) -> list[Floats]:
        """For each cluster c, the matrix that gives its components from ``X - centers_[c]``."""
        return self._each("unmixing")

    @fitted
    def mixing_(self) -> list[Floats]:
        """For each cluster c, the matrix that gives ``X - centers_[c]`` from its components."""
        return self._each("mixing")

    @fitted
    def explained_variance_ratio_(self) -> list[Floats]:
        """For each cluster, each component's share: of y after regression-PCA, else of X."""
        return self._each_flat("explained_variance")

    @fitted
    def objective_(self) -> float | None:
        """What the clustering minimised; None if there was no clustering."""
        return self._figure("objective")

    @fitted
    def bic_(self) -> float | None:
        """The Bayesian information criterion, smaller being better; None where undefined."""
        return self._figure("bic")

    @fitted
    def evidence_(self) -> float | None:
        """The log evidence, greater being better: of y given X after local regression-PCA, else
        of X if the clusters were chosen; otherwise None."""
        return self._figure("evidence")

    @fitted
    def candidates_(self) -> Floats | None:
        """For each number of clusters that "choose" tried: it, its evidence and its flags' bits."""
        return self._model.get("candidates")

    @fitted
    def agreement_(self) -> float | None:
        """The mean adjusted Rand index of the best start with the others; None for one start."""
        return self._figure("agreement")

    @fitted
    def n_iter_(self) -> int:
        """The iterations of the clustering; 1 for one cluster, which is solved in one step."""
        iterations = self._figure("cluster_iterations")
        return 1 if iterations is None else int(iterations)


def labels_from(memberships: Floats) -> NDArray[np.intp]:
    """The cluster of each row's largest membership; -1 where that is NaN."""
    return np.where(np.isnan(memberships[:, 0]), -1, memberships.argmax(axis=1))
