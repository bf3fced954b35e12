"""Whitening."""

from typing import ClassVar, Literal

from .._abi import Floats
from .attributes import fitted
from .parameters import Components, Options, RandomState
from .unclustered import Unclustered


class Whitening(Unclustered):
    """Uncorrelated components of variance 1.

    Parameters
    ----------
    method : {"pca", "zca", "oja"}
        The principal components, the white components closest to the variables, or the principal
        subspace by Oja's neural rule, which the options ``oja_max_iter``, ``oja_tol`` and
        ``online`` control.
    standardize : bool, optional
        Scale each variable to variance 1 first; off by default.
    n_components, random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _STAGES = ("whiten",)
    _OPTIONS: ClassVar = {
        "n_components": "components",
        "method": "whitening",
        "standardize": "standardize",
    }

    def __init__(
        self,
        n_components: Components = None,
        *,
        method: Literal["pca", "zca", "oja"] = "pca",
        standardize: bool | None = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    @fitted
    def whitening_(self) -> Floats:
        """The same as ``components_``."""
        return self._array("unmixing")
