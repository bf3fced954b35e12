"""ConsensusICA, SOBI and JADE, and the choice of n_components."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from scipy.stats import skew
from sklearn.decomposition import PCA

import icalib


def worst_match(wanted, found):
    count = wanted.shape[1]
    return np.abs(np.corrcoef(wanted.T, found.T)[:count, count:]).max(axis=1).min()


def sources_in_noise(rows=2000, count=4, columns=12):
    rng = np.random.default_rng(0)
    sources = rng.exponential(size=(rows, count))
    return sources, sources @ rng.normal(size=(count, columns)) + 0.2 * rng.normal(
        size=(rows, columns)
    )


def test_a_consensus_is_an_ordinary_model_of_the_sources_alone(tmp_path):
    sources, X = sources_in_noise()
    ica = icalib.ConsensusICA(n_init=20, sign="skewness", random_state=0).fit(X)
    found = ica.transform(X)
    assert ica.n_components_ == 4
    assert worst_match(sources, found) > 0.98
    assert skew(found).min() > 1
    assert ica.recurrence_.min() == 1
    assert ica.stability_.min() > 0.98
    assert_allclose(
        ica.inverse_transform(found) + ica.remove_components(X, range(4)) - ica.mean_, X
    )
    ica.save(tmp_path / "m.ica")
    loaded = icalib.load(tmp_path / "m.ica")
    assert loaded.get_params() == ica.get_params()
    assert_array_equal(loaded.recurrence_, ica.recurrence_)


def test_in_noise_it_says_that_nothing_recurs():
    X = np.random.default_rng(1).normal(size=(1000, 8))
    with pytest.warns(icalib.ICAWarning, match="Nothing recurs"):
        ica = icalib.ConsensusICA(n_init=20, random_state=0).fit(X)
    assert ica.transform(X).shape == (1000, 0)
    assert ica.recurrence_.shape == (0,)
    assert_allclose(ica.inverse_transform(np.empty((1, 0))), [X.mean(axis=0)])


@pytest.mark.parametrize(
    ("parameters", "words"), [({"n_init": 1}, "at least 2"), ({"method": "pca"}, "'sobi'")]
)
def test_bad_parameters_are_named(parameters, words):
    with pytest.raises(ValueError, match=words):
        icalib.ConsensusICA(**parameters).fit(sources_in_noise()[1])


@pytest.mark.parametrize("rule", ["mle", 0.5, 0.95, 0.999])
def test_the_order_is_scikit_learns(rule):
    _, X = sources_in_noise()
    assert icalib.Whitening(rule).fit(X).n_components_ == PCA(rule).fit(X).n_components_


@pytest.mark.parametrize("rule", ["mle", "stable", 0.98])
def test_each_rule_finds_the_planted_order_and_its_curve_is_drawn(rule):
    ica = icalib.FastICA(rule, random_state=0).fit(sources_in_noise()[1])
    assert ica.n_components_ == 4
    figure = icalib.plot.order(ica)
    figure.draw_without_rendering()
    curve, choice = figure.axes[0].lines
    assert_array_equal(curve.get_xydata().T, ica.model_["order_curve"])
    assert choice.get_xdata()[0] == 4
    plt.close(figure)


def test_sobi_separates_by_spectra_and_jade_by_tails():
    rng = np.random.default_rng(2)
    poles = np.array([0.9, 0.4, -0.5])
    smooth = np.column_stack([lfilter([1], [1, -pole], rng.normal(size=9000)) for pole in poles])
    spiky = rng.laplace(size=(9000, 3))
    mixing = rng.normal(size=(3, 3))
    sobi = icalib.SOBI(lags=5).fit(smooth @ mixing)
    assert worst_match(smooth, sobi.transform(smooth @ mixing)) > 0.995
    assert_allclose(np.sort(sobi.autocorrelation_[0]), np.sort(poles), atol=0.03)
    assert not sobi.same_spectrum_.any()
    assert worst_match(spiky, icalib.JADE().fit_transform(spiky @ mixing)) > 0.995


def test_the_pages_example_runs():
    page = (Path(__file__).parents[2] / "docs/consensus.md").read_text()
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["ica"].n_components_ == 3
    plt.close("all")
