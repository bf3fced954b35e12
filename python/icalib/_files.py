"""Opening a model file as an estimator."""

import json
import os
from typing import Any

from ._estimators.base import METADATA_KEY, Estimator
from ._estimators.fastica import FastICA
from ._estimators.infomax import Infomax
from ._estimators.local_ica import LocalICA
from ._estimators.local_regression_pca import LocalRegressionPCA
from ._estimators.nonlinear_pca import NonlinearPCA
from ._estimators.regression_pca import RegressionPCA
from ._estimators.residual_pca import ResidualPCA
from ._estimators.varieties import FuzzyCVarieties
from ._estimators.whitening import Whitening
from ._model import Model

# Any other pair of stages is a LocalICA.
_BY_STAGES: dict[tuple[str, ...], type[Estimator]] = {
    ("whiten",): Whitening,
    ("rpca",): RegressionPCA,
    ("fcv",): FuzzyCVarieties,
    ("local_rpca",): LocalRegressionPCA,
    ("residual_pca",): ResidualPCA,
    ("whiten", "fastica"): FastICA,
    ("whiten", "infomax"): Infomax,
    ("whiten", "nonlinear_pca"): NonlinearPCA,
}


def load(path: str | os.PathLike[str]) -> Estimator:
    """Open a model file from Python, C or the command as the fitted estimator that suits it.

    The file holds no code and no rows, so ``memberships_`` and ``labels_`` are absent.
    """
    model = Model.load(path)
    try:
        note = json.loads(model.metadata(METADATA_KEY) or b"{}")
        kind = LocalICA if note.get("class") == "LocalICA" else _BY_STAGES.get(model.stages)
        estimator = (kind or LocalICA)()
        parameters = {**_evident_parameters(model), **note.get("parameters", {})}
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"the metadata {METADATA_KEY} in {path} is damaged: {error}") from None
    known = estimator.get_params().keys()
    estimator.set_params(**{name: value for name, value in parameters.items() if name in known})
    dtype = "float32" if note.get("dtype") == "float32" else "float64"
    estimator._adopt(model, dtype, flat_y=note.get("flat_y") is True)
    return estimator


def _evident_parameters(model: Model) -> dict[str, Any]:
    """What a model shows of its parameters, for a file that another front end wrote."""
    projection, *rotation = model.stages
    return {
        "n_clusters": model.n_clusters,
        "criteria": "uncorrelated" if projection == "residual_pca" else "related",
        "rotation": rotation[0] if rotation else None,
    }
