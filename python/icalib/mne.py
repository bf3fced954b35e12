"""MNE's ICA objects, fitted by libica."""

from typing import Any, Literal

import numpy as np
from mne.preprocessing import ICA
from scipy.linalg import null_space

from ._abi import Floats
from ._estimators.fastica import FastICA
from ._estimators.infomax import Infomax
from ._estimators.rotation import Rotation
from ._estimators.whitening import Whitening

__all__ = ["fit"]

# The share of the variance that MNE keeps when no number of components is given.
_NEARLY_ALL = 0.999999

# The arguments that go to ICA.fit; the estimator gets the rest.
_SELECTION = ("picks", "start", "stop", "decim", "reject", "flat", "tstep", "reject_by_annotation")


def fit(
    inst: Any,
    n_components: float | None = None,
    *,
    method: Literal["fastica", "infomax"] = "fastica",
    noise_cov: Any = None,
    allow_ref_meg: bool = False,
    fit_params: dict[str, Any] | None = None,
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
        A number, or a share of the variance to keep. By default the rank of the data.
    method : {"fastica", "infomax"}
        Infomax is extended unless ``extended=False`` is given.
    noise_cov, allow_ref_meg
        As for `mne.preprocessing.ICA`.
    fit_params : dict, optional
        More of `parameters`, as MNE spells them.
    **parameters
        ``picks``, ``start``, ``stop``, ``decim``, ``reject``, ``flat``, ``tstep`` and
        ``reject_by_annotation``, as for `mne.preprocessing.ICA.fit`; and any parameter of
        `icalib.FastICA` or `icalib.Infomax`, such as ``random_state`` or ``verbose``.
    """
    if method not in ("fastica", "infomax"):
        raise ValueError(f"method must be 'fastica' or 'infomax', not {method!r}")
    selection = {name: parameters.pop(name) for name in _SELECTION if name in parameters}
    estimator = (FastICA if method == "fastica" else Infomax)(**(fit_params or {}), **parameters)
    # mne-icalabel reads the method and `extended` to see whether its classifier applies.
    recorded = {"extended": bool(estimator.extended)} if method == "infomax" else None
    ica = ICA(
        n_components,
        method=method,
        noise_cov=noise_cov,
        allow_ref_meg=allow_ref_meg,
        fit_params=recorded,
    )
    unsorted: list[Floats] = []

    def decompose(data: Floats, fit_type: str) -> None:
        _decompose(ica, estimator, data)
        ica.current_fit = fit_type
        unsorted.append(ica.unmixing_matrix_)

    # MNE has no public hook for a solver. It calls this method with the data that it selected.
    ica._fit = decompose
    ica.fit(inst, **selection)
    del ica._fit
    if estimator.stability_ is not None:
        # MNE has sorted the components by its own measure.
        order = [(unsorted[0] == row).all(axis=1).argmax() for row in ica.unmixing_matrix_]
        ica.stability_ = estimator.stability_[order]
    return ica


def _decompose(ica: ICA, estimator: Rotation, data: Floats) -> None:
    """Fit channels by samples, and store the result as MNE does: a PCA, then a square unmixing."""
    ica._compute_pre_whitener(data)
    rows = ica._pre_whiten(data).T
    pca = Whitening(n_jobs=estimator.n_jobs, options=estimator.options).fit(rows)
    deviations = pca.model_["deviations"].ravel()
    axes = (pca.mixing_ / deviations).T
    components = estimator.set_params(n_components=_count(ica, pca)).fit(rows).n_components_

    # MNE's apply keeps only what lies along its axes, so they must span all the channels.
    rest = null_space(axes).T
    ica.pca_components_ = np.concatenate([axes, rest])
    ica.pca_explained_variance_ = np.pad(deviations**2, (0, len(rest)))
    ica.pca_mean_ = pca.mean_
    ica.n_components_ = components
    ica.unmixing_matrix_ = estimator.components_ @ axes[:components].T
    ica.n_iter_ = estimator.n_iter_
    ica._update_ica_names()
    ica._update_mixing_matrix()


def _count(ica: ICA, pca: Whitening) -> int:
    """The number of components that MNE's ``n_components`` stands for."""
    wanted = _NEARLY_ALL if ica.n_components is None else ica.n_components
    if not isinstance(wanted, float):
        return int(wanted)
    shares = np.cumsum(pca.explained_variance_ratio_)
    return min(int((shares <= wanted).sum()) + 1, len(shares))
