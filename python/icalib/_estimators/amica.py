"""AMICA."""

from typing import Any, ClassVar

import numpy as np

from .._abi import Floats
from .._rows import Rows
from .attributes import fitted
from .clustered import Clustered
from .parameters import Components, Options, RandomState
from .rotation import Rotation


class AMICA(Rotation, Clustered):  # type: ignore[misc]
    """Adaptive mixture ICA: Infomax, with each source's density fitted too.

    With ``n_clusters`` above 1 it is a mixture of as many models. Each attribute that describes
    components is then a list with an entry for each model, the largest first, and the fit has
    ``memberships_`` and ``labels_``.

    Parameters
    ----------
    n_clusters : int
        The number of models.
    reject : float, optional
        Leave out the rows whose log-likelihood is this many deviations under the mean; 3 is usual.
    tol : float, optional
        Stop when ten iterations together add less than this to ``log_likelihood_``.
    w_init : array-like of shape (n_components, n_components), optional
        The start, applied to the components that `Whitening` gives. By default, Infomax finds it.
    n_init : int, optional
        Starts of that Infomax. Those of several models are ``options["cluster_restarts"]``.
    n_components, max_iter, random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _STAGES = ("amica",)
    _OPTIONS: ClassVar = {**Rotation._OPTIONS, "n_clusters": "clusters", "reject": "reject"}

    def __init__(
        self,
        n_components: Components = None,
        n_clusters: int = 1,
        *,
        reject: float | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        w_init: Any = None,
        random_state: RandomState = None,
        n_init: int | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def _finish(self, rows: Rows) -> None:
        if self.model_.n_clusters > 1:
            super()._finish(rows)

    def _one_or_all(self, entries: list[Any]) -> Any:
        return entries if len(entries) > 1 else entries[0]

    def _by_cluster(self, attribute: str) -> Any:
        value = getattr(self, attribute)
        return value if self.model_.n_clusters > 1 else [value]

    def _matrix(self, name: str) -> Any:
        return self._each(name) if self._model.n_clusters > 1 else super()._matrix(name)

    def score_samples(self, X: Any) -> Floats:
        """The log of each row's probability density, in the units of X."""
        return self._model.log_likelihood(self._checked(X, None)[0], **self._apply_options())

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of `score_samples`. It ignores `y`."""
        return float(self.score_samples(X).mean(dtype=np.float64))

    def correlations(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """Correlate the columns of X, then of y, with the components; constant ones are masked."""
        return self._one_or_all(self._correlations(X, y, sample_weight))

    @fitted
    def log_likelihood_(self) -> float:
        """The mean of `score_samples` over the number of components, as AMICA programs print it.

        Rows that the fit left out do not count.
        """
        return float(self._model["log_likelihood"].item())

    @fitted
    def densities_(self) -> Any:
        """(n_components, 4, 3): the alpha, mu, beta and rho of each term of a source's density."""
        return self._one_or_all(
            [each.reshape(len(each), 4, -1) for each in self._each("densities")]
        )

    @fitted
    def shares_(self) -> Floats:
        """(n_clusters,): the probability of each model before a row is seen."""
        return np.concatenate(self._each_flat("share"))

    @fitted
    def rejection_threshold_(self) -> float | None:
        """The rejected rows have a `score_samples` under this; None without any test."""
        return self._figure("rejection_threshold")

    @fitted
    def mean_(self) -> Any:
        """(n_features,): the weighted mean of X."""
        several = self._model.n_clusters > 1
        return self._each_flat("center") if several else self._matrix("center").ravel()

    @fitted
    def whitening_(self) -> Any:
        """(n_components, n_features): gives the white components that were rotated."""
        return self._one_or_all(self._each("whitening"))

    @fitted
    def explained_variance_ratio_(self) -> Any:
        """Each component's share of the variance of X."""
        return self._one_or_all(self._each_flat("explained_variance"))

    @fitted
    def kurtosis_(self) -> Any:
        """Each component's excess kurtosis: 0 for a Gaussian."""
        return self._one_or_all(self._each_flat("kurtosis"))

    @fitted
    def gaussian_like_(self) -> Any:
        """Which components are too near to a Gaussian for the rows to fix them."""
        return self._one_or_all([each.astype(bool) for each in self._each_flat("gaussian_like")])
