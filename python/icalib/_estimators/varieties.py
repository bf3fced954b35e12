"""Fuzzy c-varieties and fuzzy c-means."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .clustered import Clustered, Clusters, labels_from
from .parameters import Options, RandomState

VARIETY_OPTIONS = {"fuzzifier": "fuzzifier"}


class FuzzyCVarieties(Clustered):
    """Fuzzy c-varieties: clusters around lines, planes and so on. With 0 components, c-means.

    Parameters
    ----------
    n_clusters : int or "choose"
        "choose" takes the number with the greatest evidence, which may be 1.
    n_components : int, optional
        The varieties' dimension, below the number of features. By default at most 2.
    fuzziness : float, optional
        The weight of the memberships' entropy. By default twice the noise variance.
    fuzzifier : float, optional
        The weighting exponent of standard fuzzy c-means, above 1, in place of `fuzziness`.
    standardize : bool, optional
        Scale each variable to variance 1 first. By default off without criteria, on with them.
    init : array-like of shape (n_samples, n_clusters), optional
        Starting memberships, for a single start.
    max_iter : int, optional
        1000 by default.
    tol : float, optional
        A bound on the change of the clusters' sums, 1e-6 by default.
    n_init : int, optional
        Starts, of which the best is kept; 10 by default.
    random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _STAGES = ("fcv",)
    _OPTIONS: ClassVar = Clustered._OPTIONS | VARIETY_OPTIONS

    def __init__(
        self,
        n_clusters: Clusters = 2,
        n_components: int | None = None,
        *,
        fuzziness: float | None = None,
        fuzzifier: float | None = None,
        standardize: bool | None = None,
        init: Any = None,
        max_iter: int | None = None,
        tol: float | None = None,
        random_state: RandomState = None,
        n_init: int | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def predict(self, X: Any) -> NDArray[np.intp]:
        """The cluster of each row's largest membership; -1 for a row that is skipped."""
        return labels_from(self.memberships(X))

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> NDArray[np.intp]:
        """Fit the model and give ``labels_``."""
        return self.fit(X, y, sample_weight).labels_
