"""Residual PCA."""

from typing import Any, ClassVar, Literal

from .clustered import Clustered, Clusters
from .parameters import Options, RandomState
from .varieties import VARIETY_OPTIONS


class ResidualPCA(Clustered):
    """Principal components of X that are uncorrelated with the criteria y, global or local.

    Parameters
    ----------
    n_clusters : int or "choose"
    residual : {"regress", "project"}
        "regress" subtracts the regression on y, so `transform` needs y as well. "project" keeps
        the directions of X that are uncorrelated with y; it needs one cluster, and no y later.
    n_components, fuzziness, fuzzifier, standardize, init, max_iter, tol, n_init
        As for `FuzzyCVarieties`.
    random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _STAGES = ("residual_pca",)
    _OPTIONS: ClassVar = Clustered._OPTIONS | VARIETY_OPTIONS | {"residual": "residual"}
    _NEEDS_Y = True

    def __init__(
        self,
        n_clusters: Clusters = 1,
        n_components: int | None = None,
        *,
        residual: Literal["regress", "project"] = "regress",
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
