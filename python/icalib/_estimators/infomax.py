"""Infomax."""

from typing import Any, ClassVar

from .parameters import Components, Options, RandomState
from .rotation import Rotation


class Infomax(Rotation):
    """Infomax ICA, whose sources are not forced to be uncorrelated.

    Parameters
    ----------
    extended : bool
        Find sub-Gaussian sources, such as line noise, as well as super-Gaussian ones.
    w_init : array-like of shape (n_components, n_components), optional
        The start, applied to the components that `Whitening` gives.
    n_components, max_iter, tol, random_state, n_init, n_jobs, verbose, options
        As for `FastICA`.
    """

    _STAGES = ("infomax",)
    _OPTIONS: ClassVar = {**Rotation._OPTIONS, "extended": "extended"}

    def __init__(
        self,
        n_components: Components = None,
        *,
        extended: bool = True,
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
