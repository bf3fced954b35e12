"""MNE's ICA objects, fitted by libica."""

from typing import Any, Literal

import numpy as np
from mne import use_log_level
from mne.preprocessing import ICA
from scipy.linalg import null_space

from ._abi import Floats
from ._estimators.amica import AMICA
from ._estimators.fastica import FastICA
from ._estimators.infomax import Infomax
from ._estimators.parameters import plain
from ._estimators.rotation import Rotation
from ._model import Model
from ._rows import Rows
from ._stages import run
from ._threads import threads_for

__all__ = ["fit"]

# The share of the variance that MNE keeps when no number of components is given.
_NEARLY_ALL = 0.999999

# What max_iter="auto" means. MNE records a number, so the library's own default is spelt out.
_MAX_ITER = 2000

# The arguments that go to ICA.fit; the estimator gets the rest.
_SELECTION = ("picks", "start", "stop", "decim", "reject", "flat", "tstep", "reject_by_annotation")

# The estimators' parameters that MNE settles itself, or that leave the result as it is.
_SETTLED = ("n_components", "n_clusters", "whiten")
_UNRECORDED = ("n_jobs", "random_state", "verbose")


def fit(
    inst: Any,
    n_components: float | None = None,
    *,
    method: Literal["fastica", "infomax", "picard", "amica"] = "fastica",
    noise_cov: Any = None,
    allow_ref_meg: bool = False,
    fit_params: dict[str, Any] | None = None,
    rng: Any = None,
    random_state: Any = None,
    verbose: bool | str | int | None = None,
    **parameters: Any,
) -> ICA:
    """Fit an `mne.preprocessing.ICA`.

    MNE itself selects the channels and samples and scales the channel types; the library then
    does the PCA and the ICA. With ``n_init`` above 1, the result also has ``stability_``, which
    MNE's ``save`` does not keep.

    Parameters
    ----------
    inst : mne.io.Raw or mne.Epochs
    n_components : int or float, optional
        A number, or a share of the variance to keep: by default 0.999999, as in MNE.
    method : {"fastica", "infomax", "picard", "amica"}
        Infomax is extended unless ``extended=False`` is given. "picard" finds the answer of
        Picard: that of Fast ICA, or with ``ortho=False`` that of Infomax.
    noise_cov, allow_ref_meg, rng, random_state
        As for `mne.preprocessing.ICA`.
    fit_params : dict, optional
        More of `parameters`. The result's ``fit_params`` and ``max_iter`` say what was used.
    verbose : bool, str or int, optional
        MNE's level of logging. True also shows a progress bar.
    **parameters
        ``picks``, ``start``, ``stop``, ``decim``, ``reject``, ``flat``, ``tstep`` and
        ``reject_by_annotation``, as for `mne.preprocessing.ICA.fit`; and parameters of
        `icalib.FastICA`, `icalib.Infomax` or `icalib.AMICA`, such as ``max_iter``. With
        ``options={"missing": "drop"}``, samples that hold NaN are left out.
    """
    selection = {name: parameters.pop(name) for name in _SELECTION if name in parameters}
    # As in MNE, fit_params wins.
    parameters = {**parameters, **(fit_params or {})}
    parameters.setdefault("verbose", verbose is True)
    parameters.setdefault("random_state", random_state if rng is None else _as_random_state(rng))
    if parameters.get("max_iter") in (None, "auto"):
        parameters["max_iter"] = _MAX_ITER
    estimator, recorded = _estimator(method, parameters)
    with use_log_level(verbose):
        ica = ICA(
            n_components,
            method="jamica" if method == "amica" else str(method),  # MNE knows it by that package
            noise_cov=noise_cov,
            allow_ref_meg=allow_ref_meg,
            rng=rng,
            random_state=random_state,
            fit_params=plain({key: recorded[key] for key in recorded if key not in _UNRECORDED}),
            max_iter=estimator.max_iter,
        )
        ica.method = str(method)
        _fit(ica, estimator, inst, selection)
    return ica


def _as_random_state(rng: Any) -> Any:
    return (
        rng
        if isinstance(rng, int | np.integer | np.random.RandomState)
        else np.random.default_rng(rng)
    )


def _estimator(method: str, parameters: dict[str, Any]) -> tuple[Rotation, dict[str, Any]]:
    """The estimator for one of MNE's methods, and its parameters in that method's words.

    mne-icalabel reads the method, `ortho` and `extended` to see whether its classifier applies.
    """
    kind: type[Rotation]
    if method == "picard":
        ortho = bool(parameters.get("ortho", True))
        extended = ortho if parameters.get("extended") is None else bool(parameters["extended"])
        recorded = {"fun": "tanh", **parameters, "ortho": ortho, "extended": extended}
        kind, parameters = _from_picard(**recorded)
    elif method == "infomax":
        kind = Infomax
        recorded = parameters = {"extended": True, **parameters}
    elif method == "fastica":
        kind, recorded = FastICA, parameters
    elif method == "amica":
        kind, recorded = AMICA, parameters
    else:
        raise ValueError(
            f"method must be 'fastica', 'infomax', 'picard' or 'amica', not {method!r}"
        )
    known = kind._defaults().keys() - _SETTLED
    if unknown := sorted(parameters.keys() - known):
        raise ValueError(
            f"{unknown} cannot apply to icalib's {method}, which takes {sorted(known)}"
        )
    return kind(**parameters), recorded


def _from_picard(
    ortho: bool, extended: bool, fun: str, **parameters: Any
) -> tuple[type[Rotation], dict[str, Any]]:
    """Picard is another solver for the objectives of Fast ICA and of Infomax."""
    if ortho and extended:
        return FastICA, parameters | {"fun": "logcosh" if fun == "tanh" else fun}
    if ortho:
        raise ValueError("picard with ortho=True cannot have extended=False: leave that out")
    if fun != "tanh":
        raise ValueError(f"picard with ortho=False needs fun='tanh', not {fun!r}")
    return Infomax, parameters | {"extended": extended}


def _fit(ica: ICA, estimator: Rotation, inst: Any, selection: dict[str, Any]) -> None:
    unsorted: list[Floats] = []

    def decompose(data: Floats, fit_type: str) -> None:
        _decompose(ica, estimator, _complete_samples(ica, estimator, data))
        ica.current_fit = fit_type
        unsorted.append(ica.unmixing_matrix_)

    # MNE has no public hook for a solver. It calls this method with the data that it selected.
    ica._fit = decompose
    with np.errstate(invalid="ignore"):
        ica.fit(inst, **selection)
    del ica._fit
    # MNE has sorted the components by their variance over all the samples, which a gap spoils.
    if not np.isfinite(inst.get_data(picks=ica.ch_names)).all():
        ica.unmixing_matrix_ = unsorted[0]
        ica._update_mixing_matrix()
    if estimator.stability_ is not None:
        order = [(unsorted[0] == row).all(axis=1).argmax() for row in ica.unmixing_matrix_]
        ica.stability_ = estimator.stability_[order]


def _complete_samples(ica: ICA, estimator: Rotation, data: Floats) -> Floats:
    """Channels by samples, without the samples that have a gap, if those may be dropped."""
    finite = np.isfinite(data)
    if finite.all():
        return data
    complete = finite.all(axis=0)
    channels = [ica.ch_names[channel] for channel in np.flatnonzero(~finite.all(axis=1))]
    if not complete.any():
        raise ValueError(f"every sample holds NaN or infinity, in the channels {channels}")
    if (estimator.options or {}).get("missing") != "drop":
        raise ValueError(
            f"the channels {channels} hold NaN or infinity; "
            'options={"missing": "drop"} leaves those samples out'
        )
    ica.n_samples_ = int(complete.sum())
    return data[:, complete]


def _decompose(ica: ICA, estimator: Rotation, data: Floats) -> None:
    """Fit channels by samples, and store the result as MNE does: a PCA, then a square unmixing."""
    ica._compute_pre_whitener(data)
    rows = ica._pre_whiten(data).T
    pca = run(
        ["whiten"],
        Rows(rows),
        {"threads": threads_for(estimator.n_jobs), **(estimator.options or {})},
    )
    deviations = pca["deviations"].ravel()
    axes = (pca["mixing"] / deviations).T
    components = estimator.set_params(n_components=_count(ica, pca)).fit(rows).n_components_

    # MNE's apply keeps only what lies along its axes, so they must span all the channels.
    rest = null_space(axes).T
    ica.pca_components_ = np.concatenate([axes, rest])
    ica.pca_explained_variance_ = np.pad(deviations**2, (0, len(rest)))
    ica.pca_mean_ = pca["center"].ravel()
    ica.n_components_ = components
    ica.unmixing_matrix_ = estimator.components_ @ axes[:components].T
    ica.n_iter_ = estimator.n_iter_
    ica._update_ica_names()
    ica._update_mixing_matrix()


def _count(ica: ICA, pca: Model) -> int:
    """The number of components that MNE's ``n_components`` stands for."""
    wanted = _NEARLY_ALL if ica.n_components is None else ica.n_components
    shares = np.cumsum(pca["explained_variance"])
    count = (
        min(int((shares <= wanted).sum()) + 1, len(shares))
        if isinstance(wanted, float)
        else int(wanted)
    )
    if min(count, len(shares)) == 1:
        loudest = ica.ch_names[np.abs(pca["mixing"][:, 0]).argmax()]
        raise RuntimeError(
            f"n_components={ica.n_components} gives one component, and nothing to separate. "
            f"It has {shares[0]:.6%} of the variance, and is largest on {loudest}: "
            "mark that channel as bad, or ask for a number of components."
        )
    return count
