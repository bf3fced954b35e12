"""SOBI and JADE, which diagonalise many matrices at once."""

from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from .._abi import Floats
from .attributes import fitted
from .parameters import Options, RandomState
from .rotation import Rotation


class SOBI(Rotation):
    """Second-order blind identification: sources that differ in their spectra, even Gaussian ones.

    The rows must be in time order and evenly spaced. A row of weight 0 keeps its place in time.

    Parameters
    ----------
    lags : int
        Decorrelate the sources at every lag from 1 to this many rows.
    w_init : array-like of shape (n_components, n_components), optional
        The start, applied to the components that `Whitening` gives.
    n_components, max_iter, tol, random_state, n_init, n_jobs, verbose, options
        As for `FastICA`. A single start is not random.
    """

    _STAGES = ("sobi",)
    _OPTIONS: ClassVar = {**Rotation._OPTIONS, "lags": "lags"}

    def __init__(
        self,
        n_components: float | Literal["mle", "stable"] | None = None,
        *,
        lags: int = 12,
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

    @fitted
    def autocorrelation_(self) -> Floats:
        """(lags, n_components): each source's autocorrelation at lags 1, 2 and so on."""
        return self._array("autocorrelation")

    @fitted
    def same_spectrum_(self) -> NDArray[np.bool_]:
        """Which sources have a spectrum that cannot be told from another's."""
        return self._model["same_spectrum"].ravel().astype(bool)


class JADE(Rotation):
    """ICA by joint diagonalisation of the fourth cumulants, for at most 64 components.

    Parameters
    ----------
    w_init : array-like of shape (n_components, n_components), optional
        The start, applied to the components that `Whitening` gives.
    n_components, max_iter, tol, random_state, n_init, n_jobs, verbose, options
        As for `FastICA`. A single start is not random.
    """

    _STAGES = ("jade",)

    def __init__(
        self,
        n_components: float | Literal["mle", "stable"] | None = None,
        *,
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
