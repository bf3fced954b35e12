"""Pickles and model files that a release wrote, with the answers that it gave.

Run this file once with each release, to add a folder under released/. Never write one again.
"""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.base import BaseEstimator

import icalib
from generated import regimes

FOLDER = Path(__file__).with_name("released")


def inputs(rows, form):
    """The rows, as the container that `form` names."""
    X, y = rows[:, :4], rows[:, 4:]
    match form:
        case "float32":
            return X.astype(np.float32), y[:, 0].astype(np.float32)
        case "named":
            return pd.DataFrame(X, columns=list("abcd")), pd.DataFrame(y, columns=["p", "q"])
        case "numbered":
            return pd.DataFrame(X, columns=range(2020, 2024)), y
        case "categories":
            frame = pd.DataFrame(X, columns=list("abcd"))
            return frame.assign(d=np.where(frame.d > frame.d.median(), "high", "low")), y
        case "arrow":
            return pa.table(dict(zip("abcd", X.T.copy(), strict=True))), y
    return X, y


def questions(subject, X, y):
    """Each thing that a user can ask of an estimator or a model, as a function."""
    if isinstance(subject, icalib.Model):
        asked = {name: lambda name=name: subject[name] for name in subject.arrays()}
        asked |= {name: lambda name=name: getattr(subject, name) for name in ("names", "stages")}
        asked["metadata"] = lambda: subject.metadata("example")
        where = {"cluster": 0}
    else:
        names = (name for name in dir(subject) if name.endswith("_") and name[0] != "_")
        asked = {name: lambda name=name: getattr(subject, name) for name in names}
        asked.pop("model_", None)
        asked["names_out"] = subject.get_feature_names_out
        asked["score"] = lambda: subject.score(X, y)
        where = {} if type(subject) is icalib.FastICA else {"cluster": 0}

    def sources():
        return subject.transform(X, y, **where)

    return asked | {
        "transform": lambda: subject.transform(X, y),
        "inverse_transform": lambda: subject.inverse_transform(sources(), y, **where),
        "remove_components": lambda: subject.remove_components(X, [0], y, **where),
        "memberships": lambda: subject.memberships(X, y),
        "predict": lambda: subject.predict(X),
        "score_samples": lambda: subject.score_samples(X),
        "correlations": lambda: subject.correlations(X, y),
    }


def plain(answer):
    """An answer in types whose pickles do not depend on pandas' release."""
    if isinstance(answer, pd.DataFrame):
        return {"columns": list(answer.columns), "values": answer.to_numpy()}
    if isinstance(answer, list):
        return list(map(plain, answer))
    return answer.data if isinstance(answer, np.ma.MaskedArray) else answer


def answers(subject, X, y):
    """The answer to each question that applies."""
    found = {}
    for name, ask in questions(subject, X, y).items():
        try:
            found[name] = plain(ask())
        except (AttributeError, ValueError):
            continue
    return found


def subjects():
    """By name: an estimator or the stages of a model, and the form of its input."""
    return {
        "fastica": (icalib.FastICA(), "array"),
        "fastica_restarts": (icalib.FastICA(3, fun="cube", n_init=3, random_state=4), "named"),
        "fastica_arbitrary": (icalib.FastICA(whiten="arbitrary-variance"), "float32"),
        "fastica_unwhitened": (icalib.FastICA(whiten=False), "numbered"),
        "fastica_arrow": (icalib.FastICA(2), "arrow"),
        "fastica_pandas_output": (icalib.FastICA(2).set_output(transform="pandas"), "named"),
        "infomax": (icalib.Infomax(tol=1e-4, options={"precision": "float64"}), "array"),
        "nonlinear_pca": (icalib.NonlinearPCA(2), "float32"),
        "whitening": (icalib.Whitening(method="zca"), "named"),
        "regression_pca": (icalib.RegressionPCA(), "named"),
        "regression_pca_flat": (icalib.RegressionPCA(), "float32"),
        "varieties": (icalib.FuzzyCVarieties(2, 1), "array"),
        "c_means": (icalib.FuzzyCVarieties(2, 0, fuzzifier=2.0), "named"),
        "c_means_limited": (icalib.FuzzyCVarieties(2, 0, options={"memory_limit": 0}), "array"),
        "residual_pca": (icalib.ResidualPCA(), "array"),
        "residual_pca_local": (icalib.ResidualPCA(2, 1), "named"),
        "local_regression_pca": (icalib.LocalRegressionPCA(alpha=0.4), "numbered"),
        "local_ica": (icalib.LocalICA(), "named"),
        "local_ica_pursuit": (icalib.LocalICA(degree=3, objective="residual"), "array"),
        "local_ica_global": (icalib.LocalICA(1, rotation="infomax"), "array"),
        "local_ica_uncorrelated": (icalib.LocalICA(criteria="uncorrelated"), "array"),
        "local_ica_chosen": (icalib.LocalICA("choose", options={"folds": 3}), "categories"),
        "amica": (icalib.AMICA(2), "named"),
        "amica_two_models": (icalib.AMICA(2, n_clusters=2), "array"),
        "consensus": (icalib.ConsensusICA(0.99, n_init=10), "array"),
        "sobi": (icalib.SOBI(lags=3), "array"),
        "jade": (icalib.JADE(), "float32"),
        "model": (["fastica"], "array"),
        "model_local": (["local_rpca", "infomax"], "array"),
    }


def record():
    folder = FOLDER / icalib.__version__
    folder.mkdir()
    np.random.seed(0)  # noqa: NPY002
    rows = np.column_stack(regimes(90)[:2])
    np.save(folder / "rows.npy", rows)
    for name, (subject, form) in subjects().items():
        X, y = inputs(rows, form)
        record = {"form": form, "unfitted": pickle.dumps(subject)}
        if isinstance(subject, BaseEstimator):
            record["parameters"] = subject.fit(X, y).get_params()
            subject.save(folder / f"{name}.ica")
        else:
            subject = icalib.fit(subject, X, y).with_metadata("example", b"kept")
            subject = subject.with_names(list("abcdpq")[: subject.n_features + subject.n_criteria])
        # An estimator holds more once its attributes have been read, so both states are kept.
        record["fresh"] = pickle.dumps(subject)
        subject = pickle.loads(record["fresh"])
        record["answers"] = answers(subject, X, y)
        record["used"] = pickle.dumps(subject)
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(record))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    record()
