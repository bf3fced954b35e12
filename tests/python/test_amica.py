"""AMICA, checked against SciPy's densities; its pictures; and the file for EEGLAB."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat
from scipy.stats import gennorm

import icalib
from generated import amari, mixture
from test_docs import run_page


@pytest.fixture(scope="module")
def switching():
    """Rows about one centre whose square mixing changes after 12,000 of 20,000, and their fit."""
    rng = np.random.default_rng(0)
    mixings = rng.normal(size=(2, 4, 4))
    labels = (np.arange(20_000) >= 12_000).astype(int)
    X = np.einsum("jvs,js->jv", mixings[labels], rng.laplace(size=(len(labels), 4))) + 5
    return X, labels, mixings, icalib.AMICA(n_clusters=2, random_state=0).fit(X)


def density(X, mean, components, densities):
    alpha, mu, beta, rho = densities.transpose(1, 0, 2)
    terms = alpha * gennorm.pdf(((X - mean) @ components.T)[..., None], rho, mu, 1 / beta)
    return terms.sum(axis=2).prod(axis=1) * np.linalg.svdvals(components).prod()


@pytest.mark.parametrize("n_components", [4, 3])
def test_the_attributes_give_the_likelihood(n_components):
    X = mixture(flat=1)[0]
    ica = icalib.AMICA(n_components).fit(X)
    assert ica.densities_.shape == (n_components, 4, 3)
    expected = np.log(density(X, ica.mean_, ica.components_, ica.densities_))
    assert_allclose(ica.score_samples(X), expected, atol=1e-10)
    assert ica.score(X) == pytest.approx(expected.mean())
    assert ica.log_likelihood_ == pytest.approx(expected.mean() / n_components, abs=1e-6)


def test_several_models_give_lists_and_recover_their_mixings(switching):
    X, labels, mixings, ica = switching
    models = zip(ica.mean_, ica.components_, ica.densities_, strict=True)
    parts = ica.shares_ * np.transpose([density(X, *model) for model in models])
    assert_allclose(ica.score_samples(X), np.log(parts.sum(axis=1)), atol=1e-10)
    assert_allclose(ica.memberships_, parts / parts.sum(axis=1, keepdims=True), atol=1e-10)
    assert_allclose(ica.shares_, [0.6, 0.4], atol=0.01)
    assert (ica.labels_ == labels).mean() > 0.85
    assert max(map(amari, ica.components_ @ mixings)) < 0.02
    assert_allclose(ica.transform(X, cluster=1), (X - ica.mean_[1]) @ ica.components_[1].T)


def test_files_and_pickles_keep_all_of_it(switching, tmp_path):
    X, *_, ica = switching
    ica.save(tmp_path / "two.ica")
    for copy in icalib.load(tmp_path / "two.ica"), pickle.loads(pickle.dumps(ica)):
        assert (type(copy), copy.n_clusters) == (icalib.AMICA, 2)
        assert copy.log_likelihood_ == ica.log_likelihood_
        assert_array_equal(copy.score_samples(X), ica.score_samples(X))
        assert_array_equal(copy.memberships(X), ica.memberships_)


def test_mutual_information_reduction_ranks_methods():
    X = mixture(20_000)[0]
    white, fast = (
        kind().fit(X).mutual_information_reduction(X) for kind in (icalib.Whitening, icalib.FastICA)
    )
    assert fast > white + 0.05


def test_the_pictures_show_the_fit(switching):
    X, *_, ica = switching
    panels = icalib.plot.densities(ica, X, cluster=1, components=[2, 0]).axes
    assert [axes.get_title() for axes in panels] == ["IC 2", "IC 0"]
    grid, curve = panels[0].lines[-1].get_data()
    heights, edges, _ = panels[0].patches[0].get_data()
    assert np.trapezoid(curve, grid) == pytest.approx(1, abs=0.01)
    assert_allclose(np.interp((edges[1:] + edges[:-1]) / 2, grid, curve), heights, atol=0.06)

    (axes,) = icalib.plot.memberships(ica, X, rate=100, window=500).axes
    first = axes.collections[0].get_paths()[0]
    assert axes.get_xlim() == (0, 200)
    assert first.contains_point((60, 0.7))
    assert not first.contains_point((160, 0.3))
    with pytest.raises(ValueError, match="needs a fit by AMICA"):
        icalib.plot.densities(icalib.FastICA().fit(X), X)
    plt.close("all")


def test_eeglabs_variables_give_the_sources_and_undo_them(switching, tmp_path):
    X, *_, ica = switching
    for fit, cluster in (ica, 1), (icalib.AMICA(3).fit(X), 0), (icalib.Whitening().fit(X), 0):
        icalib.export_eeglab(fit, tmp_path / "ica.mat", cluster=cluster)
        file = loadmat(tmp_path / "ica.mat")
        unmixing = file["icaweights"] @ file["icasphere"]
        sources = fit.transform(X, cluster=cluster)
        assert_allclose(unmixing @ (X.T - file["icamean"]), sources.T, atol=1e-10)
        assert_allclose(unmixing @ file["icawinv"], np.eye(len(unmixing)), atol=1e-10)
        assert_array_equal(file["icachansind"], [[1, 2, 3, 4]])
    with pytest.raises(ValueError, match="cluster must be"):
        icalib.export_eeglab(ica, tmp_path / "ica.mat")


def test_the_page_runs():
    assert run_page("docs/amica.md")["two"].shares_ == pytest.approx([0.6, 0.4], abs=0.02)
