"""Nonlinear PCA."""

from typing import Any, ClassVar, Literal

from .parameters import Components, Options, RandomState
from .rotation import Rotation


class NonlinearPCA(Rotation):
    """ICA by the neural rule of nonlinear PCA.

    Parameters
    ----------
    nonlinearity : {"auto", "super", "sub"}
        "super" is y - tanh y, for heavy tails; "sub" is tanh y, for flat sources; "auto" chooses.
    online : bool
        Update after each row rather than after each pass.
    max_iter : int, optional
        5000 by default.
    tol : float, optional
        A bound on the rule's mean update, 1e-6 by default.
    n_components, w_init, random_state, n_init, n_jobs, verbose, options
        As for `Infomax`.
    """

    _STAGES = ("nonlinear_pca",)
    _OPTIONS: ClassVar = {**Rotation._OPTIONS, "nonlinearity": "nonlinearity", "online": "online"}

    def __init__(
        self,
        n_components: Components = None,
        *,
        nonlinearity: Literal["auto", "super", "sub"] = "auto",
        online: bool = False,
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
