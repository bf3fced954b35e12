"""Fast ICA, with the parameters and attributes of scikit-learn's."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from scipy.linalg import polar

from .._abi import Floats
from .._model import Model
from .._rows import Rows
from .._stages import run
from .._warnings import warn
from .attributes import fitted
from .parameters import Components, Options, RandomState
from .rotation import Rotation

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

Contrast = Literal["logcosh", "exp", "cube", "kurtosis"]

Algorithm = Literal["auto", "parallel", "symmetric", "deflation"]

# With whiten=False, a ratio r of X's largest to smallest principal deviation leaks up to
# (r - 1) / (r + 1) of one source into another: a fifth here. Sampling alone gives 1.2 on 1,000
# white rows of 10 columns.
_MOST_DEVIATION_RATIO = 1.5


class FastICA(Rotation):
    """Fast ICA, in place of `sklearn.decomposition.FastICA`.

    The sources are sorted by the variance that they explain.

    Parameters
    ----------
    n_components : int, float, "mle" or "stable", optional
        By default the rank of X, which it never exceeds. A share under 1 keeps the fewest that hold
        so much of the variance, "mle" those above the noise, and "stable" as many as give more
        sources that recur.
    algorithm : {"auto", "parallel", "symmetric", "deflation"}
        "symmetric" and "deflation" are the fixed-point iterations. "auto" reaches the answers of
        "symmetric" by a faster and surer way. "parallel" is "symmetric" with `w_init` or
        ``tol=0``, where it takes scikit-learn's very steps, and otherwise "auto".
    whiten : {"unit-variance", "arbitrary-variance", False}
        The sources get variance 1, or length 1 over the fitted rows. False says that X is already
        white: ``components_`` is then orthogonal, ``mean_`` is 0, and `n_components` is ignored.
    fun : {"logcosh", "exp", "cube"}
        The contrast. A callable is refused, since it could not run inside the C kernels.
    fun_args : dict, optional
        ``{"alpha": a}`` scales the logcosh contrast, with a from 1 to 2.
    max_iter : int, optional
        2000 by default.
    tol : float, optional
        A bound on the gradient over all the rows, 1e-5 by default. It is stricter than the same
        number in scikit-learn, which bounds the square of the last step. By default, a fit of over
        128 dependent components, as of embeddings, ends within the gradient's sampling noise; the
        model then has the array "sampling_noise".
    w_init : array-like of shape (n_components, n_components), optional
        The starting rotation of the white components.
    whiten_solver : {"svd", "eigh"}
        Changes no result. With "eigh", a loss of rank gives a warning, as in scikit-learn.
    random_state : int, RandomState or Generator, optional
        Decides the starts. By default they are drawn from NumPy's global generator.
    n_init : int, optional
        Starts, of which the best is kept; 1 by default. With more, ``stability_`` is set.
    n_jobs : int, optional
        Most threads, which change no bit of the result. By default every usable CPU, within the
        limits of threadpoolctl and joblib.
    verbose : bool
        Show a progress bar.
    options : dict, optional
        Any other option of the library, such as ``{"memory_limit": 2**28}``: see
        `icalib.describe_options`.
    """

    _STAGES = ("fastica",)
    _OPTIONS: ClassVar = {**Rotation._OPTIONS, "algorithm": "algorithm", "fun": "contrast"}

    def __init__(
        self,
        n_components: Components = None,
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

    def _options(self, has_criteria: bool) -> dict[str, Any]:
        if callable(self.fun):
            raise ValueError("fun must be 'logcosh', 'exp' or 'cube': C cannot run a callable")
        if self.whiten not in ("unit-variance", "arbitrary-variance", False):
            raise ValueError("whiten must be 'unit-variance', 'arbitrary-variance' or False")
        if self.whiten_solver not in ("svd", "eigh"):
            raise ValueError("whiten_solver must be 'svd' or 'eigh'")
        options = super()._options(has_criteria)
        # Programs pair "parallel" with a max_iter that suits scikit-learn's looser test. The
        # fixed-point iteration can need over ten times as many steps to pass ours; "auto" does not.
        if self.algorithm == "parallel" and self.w_init is None and self.tol != 0:
            options["algorithm"] = "auto"
        if self.fun_args:
            if self.fun_args.keys() != {"alpha"}:
                raise ValueError(f"fun_args takes only 'alpha', not {list(self.fun_args)}")
            options["logcosh_scale"] = self.fun_args["alpha"]
        if not self.whiten:
            if self.n_components is not None:
                warn("Ignoring n_components with whiten=False.", UserWarning)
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
        if self.whiten_solver == "eigh" and options.get("components") is None:
            (rank,) = model.n_components
            if rank < model.n_features:
                warn(f"There are some small singular values: X has rank {rank}.", UserWarning)
        return model

    def _finish(self, rows: Rows) -> None:
        """Give the model scikit-learn's scale and centre, where those are not the library's."""
        if self.whiten == "unit-variance":
            return
        fit = self.model_
        if self.whiten:
            length = np.sqrt(fit["size"].item())
            model = Model.from_matrices(
                fit["center"], fit["unmixing"] / length, fit["mixing"] * length
            )
        else:
            # The library has whitened X by a symmetric matrix, which this takes out again.
            rotation, _ = polar(fit["unmixing"])
            model = Model.from_matrices(None, rotation, rotation.T)
            if (ratio := np.linalg.cond(fit["unmixing"])) > _MOST_DEVIATION_RATIO:
                warn(
                    f"FastICA: X is not white, since its deviation is {ratio:.3g} times as large "
                    "in one direction as in another. With whiten=False the sources stay mixed."
                )
        self._fit_model_ = fit
        self.model_ = model.with_names(fit.names) if fit.names else model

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
    n_components: Components = None,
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
