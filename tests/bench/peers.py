"""The peers, at the fastest settings that reach the tolerance."""

import contextlib

import numpy as np
from accuracy import TOLERANCE, skew_part
from harness import timed, timed_within
from picard import picard
from sklearn.decomposition import FastICA

MOST_ITERATIONS = 3000


def tuned_sklearn(x, seed, iterations, **settings):
    ica = FastICA(whiten_solver="eigh", tol=0, max_iter=iterations, random_state=seed, **settings)
    return ica.fit(x.astype(np.float32, copy=False))


def iterations_needed(x, seed, **settings):
    """The first iterate of scikit-learn within the tolerance, which no `tol` could stop before."""
    residuals = []

    def watch(y):
        scores = np.tanh(y)
        slopes = 1 - np.einsum("ij,ij->i", scores, scores) / y.shape[1]
        residuals.append(skew_part(scores @ y.T / y.shape[1], slopes))
        if residuals[-1] <= TOLERANCE:
            raise StopIteration
        return scores, slopes

    with contextlib.suppress(StopIteration):
        tuned_sklearn(x, seed, MOST_ITERATIONS, fun=watch, **settings)
    return max(1, len(residuals) - 1) if residuals[-1] <= TOLERANCE else None


def time_sklearn(x, seed, **settings):
    """Seconds and sources, or (None, None) if it never gets there."""
    iterations = iterations_needed(x, seed, **settings)
    if iterations is None:
        return None, None
    seconds, ica = timed(lambda: tuned_sklearn(x, seed, iterations, **settings))
    return seconds, ica.transform(x)


def time_picard(x, seed, limit, *, ortho):
    """In float32, after a few steps of its own Fast ICA; (None, None) past `limit` seconds."""

    def fit():
        rows = x.astype(np.float32).T
        settings = {"tol": TOLERANCE, "max_iter": MOST_ITERATIONS, "fastica_it": 5}
        return picard(rows, ortho=ortho, extended=True, random_state=seed, **settings)[2].T

    return timed_within(fit, limit)
