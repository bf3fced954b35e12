"""Fast ICA, with the parameters and attributes of scikit-learn's."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np

from .._abi import Floats
from .._model import Model
from .._rows import Rows
from .._stages import run, warn
from .attributes import fitted
from .parameters import Options, RandomState
from .rotation import Rotation

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

Contrast = Literal["logcosh", "exp", "cube", "kurtosis"]

Algorithm = Literal["auto", "parallel", "symmetric", "deflation"]


class FastICA(Rotation):
    """Fast ICA, in place of `sklearn.decomposition.FastICA`.

    The sources have mean 0 and variance 1, and are sorted by the variance that they explain.

    Parameters
    ----------
    n_components : int, optional
        By default the rank of X, which it never exceeds.
    algorithm : {"auto", "parallel", "deflation"}
        "parallel" and "deflation" are the fixed-point iterations. "auto" reaches the answers of
        "parallel" by a faster and surer way.
    whiten : {"unit-variance", "arbitrary-variance", False}
        Both words give unit variance. False says that X is already white, so that `w_init` acts
        on X itself; `n_components` is then ignored.
    fun : {"logcosh", "exp", "cube"}
        The contrast. A callable is refused, since it could not run inside the C kernels.
    fun_args : dict, optional
        ``{"alpha": a}`` scales the logcosh contrast, with a from 1 to 2.
    max_iter : int, optional
        2000 by default.
    tol : float, optional
        A bound on the gradient over all the rows, 1e-5 by default. It is stricter than the same
        number in scikit-learn, which bounds the square of the last step.
    w_init : array-like of shape (n_components, n_components), optional
        The starting rotation of the white components.
    whiten_solver : {"svd", "eigh"}
        Changes no result. With "eigh", a loss of rank gives a warning, as in scikit-learn.
    random_state : int, RandomState or Generator, optional
        By default a fixed seed, so that fits repeat.
    n_init : int, optional
        Starts, of which the best is kept; 1 by default. With more, ``stability_`` is set.
    n_jobs : int, optional
        Most threads, which change no bit of the result. By default every usable CPU.
    verbose : bool
        Show a progress bar.
    options : dict, optional
        Any other option of the library, such as ``{"memory_limit": 2**28}``: see
        `icalib.describe_options`.
    """

    _OPTIONS: ClassVar = {**Rotation._OPTIONS, "algorithm": "algorithm", "fun": "contrast"}

    def __init__(
        self,
        n_components: int | None = None,
        *,
        algorithm: Algorithm = "auto",
        whiten: Literal["unit-variance", "arbitrary-variance", False] = "unit-variance",
        fun: Contrast = "logcosh",
        fun_args: dict[str, float] | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        w_init: Any = None,
        whiten_solver: Literal["svd", "eigh"] = "svd",
        random_state: RandomState = None,
        n_init: int | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        return ("fastica",)

    def _options(self) -> dict[str, Any]:
        if callable(self.fun):
            raise ValueError("fun must be 'logcosh', 'exp' or 'cube': C cannot run a callable")
        if self.whiten not in ("unit-variance", "arbitrary-variance", False):
            raise ValueError("whiten must be 'unit-variance', 'arbitrary-variance' or False")
        if self.whiten_solver not in ("svd", "eigh"):
            raise ValueError("whiten_solver must be 'svd' or 'eigh'")
        options = super()._options()
        if self.fun_args:
            if self.fun_args.keys() != {"alpha"}:
                raise ValueError(f"fun_args takes only 'alpha', not {list(self.fun_args)}")
            options["logcosh_scale"] = self.fun_args["alpha"]
        if not self.whiten:
            if self.n_components is not None:
                warn("Ignoring n_components with whiten=False.")
            options.update(components=None, whitening="zca")
        return options

    def _run(self, rows: Rows, options: dict[str, Any], comm: "Comm | None") -> Model:
        base = None
        if self.whiten and self.w_init is not None:
            base = run(["whiten"], rows, options, comm=comm)
            start = np.asarray(self.w_init, dtype=np.float64)
            if start.shape != base.n_components * 2:
                raise ValueError(f"w_init has invalid shape: it should be {base.n_components * 2}")
            options["initial_rotation"] = start * _sklearn_signs(base["unmixing"])
        model = run(["fastica"], rows, options, base=base, comm=comm, verbose=self.verbose)
        if self.whiten_solver == "eigh" and options["components"] is None:
            (rank,) = model.n_components
            if rank < model.n_features:
                warn(f"There are some small singular values: X has rank {rank}.")
        return model

    def transform(self, X: Any, copy: bool = True) -> Floats:  # type: ignore[override]
        """Give the sources of each row. X is never written, whatever `copy` says."""
        return self._transform(X)

    def inverse_transform(self, X: Any, copy: bool = True) -> Floats:  # type: ignore[override]
        """Rebuild rows from their sources. X is never written, whatever `copy` says."""
        return super().inverse_transform(X)

    @fitted
    def whitening_(self) -> Floats:
        """(n_components, n_features): gives the principal components, each of length 1 over the
        fitted rows, with scikit-learn's signs."""
        whitening = self._model["whitening"]
        scales: Floats = _sklearn_signs(whitening) / np.sqrt(self._model["size"].item())
        return (whitening * scales[:, np.newaxis]).astype(self._dtype)


def _sklearn_signs(whitening: Floats) -> Floats:
    """scikit-learn turns each principal axis so that its first entry is positive."""
    return np.where(whitening[:, 0] < 0, -1.0, 1.0)


def fastica(
    X: Any,
    n_components: int | None = None,
    *,
    return_X_mean: bool = False,
    compute_sources: bool = True,
    return_n_iter: bool = False,
    **parameters: Any,
) -> list[Any]:
    """Fast ICA in one call, in place of `sklearn.decomposition.fastica`.

    Returns the whitening matrix K (None with ``whiten=False``), the matrix W for which ``W @ K``
    unmixes, the sources, and if asked the mean and the number of iterations. Other parameters
    are those of `FastICA`.
    """
    ica = FastICA(n_components, **parameters).fit(X)
    sources = ica.transform(X) if compute_sources else None
    results: list[Any] = [None, ica.components_, sources]
    if ica.whiten:
        # The mixing matrix inverts the unmixing one, so this is the inverse of W.
        results[:2] = ica.whitening_, np.linalg.inv(ica.whitening_ @ ica.mixing_)
    if return_X_mean:
        results.append(ica.mean_ if ica.whiten else None)
    if return_n_iter:
        results.append(ica.n_iter_)
    return results
