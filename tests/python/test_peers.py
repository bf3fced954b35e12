"""Agreement with outside software, each from the same start."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from picard import picard
from skfuzzy.cluster import cmeans
from sklearn import decomposition
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression

import icalib
from generated import like, mixture, regimes

START = np.random.default_rng(1).normal(size=(5, 5))


@pytest.mark.parametrize("algorithm", ["parallel", "deflation"])
@pytest.mark.parametrize(
    ("fun", "fun_args"),
    [("logcosh", None), ("logcosh", {"alpha": 1.5}), ("exp", None), ("cube", None)],
)
def test_fastica_ends_where_scikit_learn_does(algorithm, fun, fun_args):
    X, _ = mixture(5000, 5, flat=2)
    # Deflation's answer depends on the order of extraction, and scikit-learn takes its first step
    # before it deflates the start. So each vector starts nearest to a source of its own.
    start = START if algorithm == "parallel" else decomposition.fastica(X, w_init=START)[1]
    start = start / np.linalg.norm(start, axis=1, keepdims=True) + START / 9
    shared = {"algorithm": algorithm, "fun": fun, "fun_args": fun_args, "w_init": start}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        theirs = decomposition.FastICA(tol=0, max_iter=100, **shared).fit(X)
    ours = icalib.FastICA(tol=1e-10, **shared).fit(X)
    assert_allclose(like(theirs.components_, ours.components_), theirs.components_, atol=1e-7)
    assert_allclose(ours.whitening_, theirs.whitening_, atol=1e-12)
    assert_allclose(ours.mean_, theirs.mean_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("whiten", ["unit-variance", False])
def test_each_fixed_point_step_is_scikit_learns(whiten):
    X, _ = mixture(5000, 5)
    X = X if whiten else icalib.Whitening().fit_transform(X)
    shared = {"algorithm": "parallel", "whiten": whiten, "w_init": START, "max_iter": 2, "tol": 0}
    theirs = decomposition.FastICA(**shared).fit(X)
    ours = icalib.FastICA(options={"precision": "float64"}, **shared).fit(X)
    assert_allclose(like(theirs.components_, ours.components_), theirs.components_, atol=1e-9)


def test_the_default_solver_ends_where_scikit_learn_does():
    X, _ = mixture(5000, 5, flat=2)
    theirs = decomposition.FastICA(tol=1e-15, max_iter=1000, w_init=START).fit(X)
    ours = icalib.FastICA(w_init=START).fit(X)
    assert_allclose(like(theirs.components_, ours.components_), theirs.components_, atol=1e-4)


@pytest.mark.parametrize(("extended", "flat"), [(False, 0), (True, 2)])
def test_infomax_ends_where_picard_does(extended, flat):
    X, _ = mixture(5000, 5, flat=flat)
    start = np.linalg.qr(START).Q
    whitening = icalib.Whitening().fit(X)
    white = whitening.transform(X).T
    _, rotation, sources = picard(
        white, ortho=False, extended=extended, whiten=False, w_init=start, tol=1e-9
    )
    theirs = rotation / sources.std(axis=1, keepdims=True) @ whitening.components_
    ours = icalib.Infomax(extended=extended, w_init=start, tol=1e-9).fit(X)
    assert_allclose(like(theirs, ours.components_), theirs, atol=1e-7)


@pytest.mark.parametrize("fuzzifier", [1.5, 2, 3])
def test_c_means_ends_where_scikit_fuzzy_does(fuzzifier):
    X, _ = make_blobs([300, 200, 100], n_features=3, cluster_std=2, random_state=0)
    start = np.random.default_rng(0).dirichlet(np.ones(3), len(X))
    centers, memberships, _, _, objectives, *_ = cmeans(
        X.T, 3, fuzzifier, 1e-12, 1000, init=start.T
    )
    ours = icalib.FuzzyCVarieties(3, 0, fuzzifier=fuzzifier, init=start, tol=1e-12).fit(X)
    by_size = np.argsort(-memberships.sum(axis=1))
    assert_allclose(ours.centers_, centers[by_size], atol=1e-8)
    assert_allclose(ours.memberships_, memberships[by_size].T, atol=1e-8)
    assert ours.objective_ == pytest.approx(objectives[-1])


def test_whitening_is_scikit_learns_pca():
    X, _ = mixture()
    theirs, ours = decomposition.PCA(3).fit(X), icalib.Whitening(3).fit(X)
    assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
    assert_allclose(
        ours.mixing_.T / np.linalg.norm(ours.mixing_, axis=0)[:, None], theirs.components_
    )


def test_regression_pca_with_all_components_is_least_squares():
    X, y, _ = regimes()
    weights = np.random.default_rng(0).uniform(size=len(X))
    theirs = LinearRegression().fit(X, y, weights)
    ours = icalib.RegressionPCA(ridge=0).fit(X, y, weights)
    assert_allclose(ours.coef_, theirs.coef_)
    assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-10)
    assert ours.r2_.mean() == pytest.approx(theirs.score(X, y, weights))
