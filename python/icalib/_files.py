"""Opening a model file as an estimator."""

import json
import os
from collections.abc import Iterator
from typing import Any

from ._estimators.base import FIT_KEY, METADATA_KEY, Estimator
from ._estimators.fastica import FastICA
from ._estimators.local_ica import LocalICA
from ._frames import Categories
from ._model import Model
from ._tables import changed_options


def load(path: str | os.PathLike[str]) -> Estimator:
    """Open a model file from Python, C or the command as the fitted estimator that suits it.

    The file holds no code and no rows, so ``memberships_`` and ``labels_`` are absent.
    """
    model = Model.load(path)
    try:
        return _estimator_for(model, json.loads(model.metadata(METADATA_KEY) or b"{}"))
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"the metadata {METADATA_KEY} in {path} is damaged: {error}") from None


def _estimator_for(model: Model, note: dict[str, Any]) -> Estimator:
    embedded = model.metadata(FIT_KEY)
    fit = model if embedded is None else Model.from_bytes(embedded)
    estimator = _class_for(fit, note.get("class"))()
    saved = note["parameters"] if "parameters" in note else _recorded_parameters(fit, estimator)
    parameters = {**_evident_parameters(fit), **saved}
    known = estimator.get_params().keys()
    estimator.set_params(**{name: value for name, value in parameters.items() if name in known})
    dtype = "float32" if note.get("dtype") == "float32" else "float64"
    estimator._adopt(model, dtype, flat_y=note.get("flat_y") is True)
    if fit is not model:
        estimator._fit_model_ = fit
    x_categories, y_categories = map(_categories, note.get("categories", ([], [])))
    names = model.names and model.names[: model.n_features]
    estimator._remember_columns(note.get("labels", names), (x_categories, y_categories))
    return estimator


def _categories(columns: Any) -> Categories:
    return [None if column is None else list(map(str, column)) for column in columns]


def _class_for(model: Model, name: str | None) -> type[Estimator]:
    """The class that saved a model, or else the first that runs its stages."""
    stages = model.stages
    if stages[0] in ("whiten", "imported"):
        stages = stages[1:] or stages
    # A class that names no stages chooses them as it fits.
    able = [kind for kind in _subclasses(Estimator) if kind._STAGES in (stages, ())]
    named = (kind for kind in able if kind.__name__ == name)
    matching = (kind for kind in able if kind._STAGES)
    return next(named, None) or next(matching, FastICA if stages == ("imported",) else LocalICA)


def _subclasses(base: type[Estimator]) -> Iterator[type[Estimator]]:
    """The package's own estimators, without the classes that they build on."""
    for kind in base.__subclasses__():
        if "__init__" in vars(kind) and kind.__module__.startswith(f"{__package__}."):
            yield kind
        yield from _subclasses(kind)


def _evident_parameters(model: Model) -> dict[str, Any]:
    """What a model shows of its parameters, for a file that another front end wrote."""
    projection, *rotation = model.stages
    return {
        "n_clusters": model.n_clusters,
        "criteria": "uncorrelated" if projection == "residual_pca" else "related",
        "rotation": rotation[0] if rotation else None,
    }


def _recorded_parameters(model: Model, estimator: Estimator) -> dict[str, Any]:
    """The options that a model's stages read, in an estimator's terms."""
    options = changed_options(model.options.values())
    if not model.options and model.stages[0] == "local_rpca":
        # Release 1.0.0 recorded none. Of its two objectives, only one has a BIC.
        options["objective"] = "paper" if model.get("bic") is None else "residual"
    keys = estimator._OPTIONS | {"random_state": "seed"}
    known = estimator.get_params().keys()
    parameters = {name: options.pop(keys[name]) for name in known if keys.get(name) in options}
    return parameters | {"options": options or None}
