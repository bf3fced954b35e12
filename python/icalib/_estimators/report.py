"""A fit's clusters and regressions as labelled pandas frames."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from .._model import Model
from .._tables import flags_in
from .columns import column_names

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """What a fit found, as pandas frames. Printing it shows them all.

    A frame that does not apply to the fit is None. Clusters count from 0.

    Attributes
    ----------
    candidates
        With ``n_clusters="choose"``, for each number tried: its log evidence, its flags, and
        whether it was chosen.
    scores
        For each criterion, the R squared from X alone. "in_sample" is on the fitted rows. With
        ``options={"folds": 5}``, "held_out" is on rows that the fit did not see, and
        "global_held_out" is the same for one regression.
    clusters
        Each cluster's size, its share of the rows, and its flags.
    profile
        What sets each cluster apart: how far its mean of each column lies from that of all the
        rows, in their standard deviations.
    means
        Each cluster's mean of each column.
    slopes
        For each criterion and cluster, the change in the criterion for one unit of each variable.
    intercepts
        For each criterion and cluster, the regression's value where every variable is 0.
    noise
        For each criterion and cluster, the root mean square error on the cluster's fitted rows.
    """

    candidates: "DataFrame | None"
    scores: "DataFrame | None"
    clusters: "DataFrame"
    profile: "DataFrame | None"
    means: "DataFrame | None"
    slopes: "DataFrame | None"
    intercepts: "DataFrame | None"
    noise: "DataFrame | None"

    def __repr__(self) -> str:
        frames = ((field.name, getattr(self, field.name)) for field in fields(self))
        return "\n\n".join(
            f"{name}\n{frame.to_string(float_format='{:z.4g}'.format)}"
            for name, frame in frames
            if frame is not None
        )


def report_on(model: Model) -> Report:
    """Label a model's arrays. A model from 1.0.0 has no profile or noise."""
    import pandas as pd

    names = column_names(model, model.n_features + model.n_criteria)
    variables = pd.Index(names[: model.n_features], name="variable")
    criteria = pd.Index(names[model.n_features :], name="criterion")
    clusters = pd.RangeIndex(model.n_clusters, name="cluster")

    def each(name: str) -> Any:
        """The clusters' arrays, stacked; None if one lacks it."""
        arrays = [array for cluster in clusters if (array := model.get(name, cluster)) is not None]
        return np.stack(arrays) if len(arrays) == len(clusters) else None

    def by_cluster(values: Any, labels: Any) -> "DataFrame | None":
        if values is None:
            return None
        return pd.DataFrame(values.reshape(len(clusters), -1).T, labels, clusters)

    sizes = each("size").ravel()
    flags = [_flag_names(bits) for bits in each("flags").ravel()]
    centers = [each(name) for name in ("center", "criteria_center")]
    means = np.concatenate([center for center in centers if center is not None], axis=2)
    slopes = intercepts = None
    if (coefficients := each("coefficients")) is not None:
        x, y = np.split(each("regression_center")[:, 0], [len(variables)], axis=1)
        intercepts = by_cluster(y - np.matvec(coefficients, x), criteria)
        pairs = pd.MultiIndex.from_product([criteria, clusters])
        slopes = pd.DataFrame(coefficients.T.reshape(len(variables), -1), variables, pairs)
    return Report(
        candidates=_candidates(model),
        scores=_scores(model, criteria),
        clusters=pd.DataFrame(
            {"size": sizes, "share": sizes / sizes.sum(), "flags": flags}, clusters
        ),
        profile=by_cluster(each("profile"), names) if len(clusters) > 1 else None,
        means=by_cluster(means, names[: means.shape[2]]),
        slopes=slopes,
        intercepts=intercepts,
        noise=by_cluster(each("noise"), criteria),
    )


def _candidates(model: Model) -> "DataFrame | None":
    import pandas as pd

    if (tried := model.get("candidates")) is None:
        return None
    counts, evidence, flags = tried.T[:3]
    return pd.DataFrame(
        {
            "evidence": evidence,
            "flags": list(map(_flag_names, flags)),
            "chosen": counts == model.n_clusters,
        },
        pd.Index(counts.astype(int), name="clusters"),
    )


def _scores(model: Model, criteria: Any) -> "DataFrame | None":
    import pandas as pd

    arrays = {"held_out": "held_out_r2", "global_held_out": "global_held_out_r2", "in_sample": "r2"}
    found = {key: r2.ravel() for key, name in arrays.items() if (r2 := model.get(name)) is not None}
    return pd.DataFrame(found, criteria) if found else None


def _flag_names(bits: float) -> str:
    return ", ".join(flag.name for flag in flags_in(int(bits)))
