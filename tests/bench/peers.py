"""The peers, at the fastest settings that reach the tolerance."""

import contextlib
import time
from functools import partial

import numpy as np
from accuracy import TOLERANCE, skew_part
from harness import timed_within
from picard import picard
from sklearn.decomposition import FastICA
from threadpoolctl import threadpool_limits

MOST_ITERATIONS = 100_000
LONGEST_PEER = 15
DIVERGED = 1e3


def on_best_threads(fit, limit):
    """NumPy and SciPy each bring a BLAS, whose threads can get in each other's way."""
    seconds, result = timed_within(fit, limit)
    if seconds:
        with threadpool_limits(1):
            seconds = min(seconds, timed_within(fit, seconds)[0] or seconds)
    return seconds, result


def tuned_sklearn(x, seed, iterations, kind=np.float32, **settings):
    settings = {"whiten_solver": "eigh"} | settings
    ica = FastICA(tol=0, max_iter=iterations, random_state=seed, **settings)
    return ica.fit(x.astype(kind, copy=False))


def iterations_needed(x, seed, **settings):
    """The first iterate of scikit-learn within the tolerance, which no `tol` could stop before.

    It is 0 if none came in time, and None if the iteration diverged.
    """
    # Watching makes an iteration up to twice as slow.
    residuals, deadline = [], time.perf_counter() + 2 * LONGEST_PEER

    def watch(y):
        scores = np.tanh(y)
        slopes = 1 - np.einsum("ij,ij->i", scores, scores) / y.shape[1]
        residuals.append(skew_part(scores @ y.T / y.shape[1], slopes))
        if not TOLERANCE < residuals[-1] < DIVERGED or time.perf_counter() > deadline:
            raise StopIteration
        return scores, slopes

    with contextlib.suppress(StopIteration):
        tuned_sklearn(x, seed, MOST_ITERATIONS, fun=watch, **settings)
    if residuals[-1] <= TOLERANCE:
        return max(1, len(residuals) - 1)
    return 0 if residuals[-1] < DIVERGED else None


def time_sklearn(x, seed, **settings):
    """Seconds and sources, or (None, None) if it never gets there. In float32 it can diverge."""
    for kind in (np.float32, np.float64):
        if iterations := iterations_needed(x, seed, kind=kind, **settings):
            fit = partial(tuned_sklearn, x, seed, iterations, kind, **settings)
            seconds, ica = on_best_threads(fit, limit=0)
            return seconds, ica.transform(x)
        if iterations is not None:
            break
    return None, None


def time_picard(x, seed, limit, *, ortho):
    """After a few steps of its own Fast ICA; (None, None) past `limit` seconds."""

    def fit(kind):
        rows = x.astype(kind, copy=False).T
        settings = {"tol": TOLERANCE, "max_iter": MOST_ITERATIONS, "fastica_it": 5}
        return picard(rows, ortho=ortho, extended=True, random_state=seed, **settings)[2].T

    for kind in (np.float32, np.float64):
        seconds, sources = on_best_threads(partial(fit, kind), limit)
        if not seconds or np.isfinite(sources).all():
            return seconds, sources
    return None, None
