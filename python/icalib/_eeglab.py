"""Writing a decomposition for EEGLAB."""

import os
from typing import Any

import numpy as np

from ._estimators.base import Estimator
from ._estimators.edits import EditedModel
from ._model import Model


def export_eeglab(
    fit: Estimator | Model, path: str | os.PathLike[str], *, cluster: int | None = None
) -> None:
    """Write a MATLAB file whose variables are named as the fields of an EEGLAB dataset.

    They are ``icaweights``, ``icasphere``, ``icawinv``, ``icachansind`` and ``icamean``, with
    sources = icaweights * icasphere * (data - icamean), in the units that were fitted.

    Parameters
    ----------
    fit : fitted estimator or Model
    cluster : int, optional
        Which model to write, if there are several.
    """
    from scipy.io import savemat

    model = fit if isinstance(fit, Model) else fit._applied_model()
    if isinstance(model, EditedModel):
        model = model.as_model()
    if model.kind == "residual":
        raise ValueError("EEGLAB has no place for the criteria that this model's sources need")
    arrays = model.arrays(model._cluster(cluster))
    variables: dict[str, Any] = {
        "icaweights": arrays.get("rotation", np.eye(len(arrays["unmixing"]))),
        "icasphere": arrays.get("whitening", arrays["unmixing"]),
        "icawinv": arrays["mixing"],
        "icachansind": np.arange(1.0, model.n_features + 1),
        "icamean": arrays["center"].T,
    }
    savemat(os.fspath(path), variables)
