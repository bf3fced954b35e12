"""Each picture shows the fitted numbers, and renders."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import icalib
from generated import mixture, planes, regimes, shop_days


@pytest.fixture(autouse=True)
def _render_and_close():
    yield
    for number in plt.get_fignums():
        plt.figure(number).draw_without_rendering()
    plt.close("all")


def test_traces_are_the_chosen_sources_against_seconds():
    X, _ = mixture()
    ica = icalib.FastICA().fit(X)
    (axes,) = icalib.plot.sources(ica, X, components=[3, 1], rate=100).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["IC 3", "IC 1"]
    for line, source in zip(axes.lines, ica.transform(X).T[[3, 1]], strict=True):
        assert_allclose(line.get_xdata(), np.arange(len(X)) / 100)
        assert np.corrcoef(line.get_ydata(), source)[0, 1] == pytest.approx(1)


def test_local_components_are_darker_with_membership():
    X, _, _ = planes()
    ica = icalib.LocalICA(3).fit(X)
    *panels, _colorbar = icalib.plot.local_components(ica, X).axes
    for cluster, axes in enumerate(panels):
        (dots,) = axes.collections
        order = np.argsort(ica.memberships_[:, cluster])
        assert_allclose(dots.get_offsets(), ica.transform(X, cluster=cluster)[order])
        brightness = dots.get_facecolors()[:, :3].sum(axis=1)
        assert (np.diff(brightness) <= 0).all()
        assert brightness[-1] < brightness[0] / 2


def test_the_heat_map_has_names_as_typed_figures_and_dashes():
    X, y, labels = regimes()
    X = pd.DataFrame(X, columns=["a", "b", "c", r"$ per \kg in $"])
    X["rare"] = labels * (X.index % 2)
    y = pd.DataFrame(y, columns=["north", "south"])
    ica = icalib.LocalICA().fit(X, y)
    first, second, _colorbar = icalib.plot.correlations(ica, X, y).axes
    assert [label.get_text() for label in first.get_yticklabels()] == [*X, *y]
    assert [text.get_text() for text in first.texts[8:10]] == ["\N{EM DASH}"] * 2
    shown = [float(text.get_text()) for text in second.texts]
    assert_allclose(shown, ica.correlations(X, y)[1].ravel(), atol=0.005)


def test_ica_matches_brands_more_closely_than_pca():
    rng = np.random.default_rng(0)
    users = (rng.uniform(size=(2000, 3)) < 0.12).repeat(3, axis=1)
    uses = rng.uniform(size=users.shape) < np.where(users, 0.85, 0.02)
    survey = pd.DataFrame(uses, columns=[brand + use for brand in "ABC" for use in "123"])
    figure = icalib.plot.pca_beside_ica(icalib.FastICA(3).fit(survey), survey)
    brands, matches = zip(*(axes.get_title().split(": r = ") for axes in figure.axes), strict=True)
    pca, ica = np.array(matches, dtype=float).reshape(2, 3)
    assert "".join(brands) == "ABCABC"
    assert ica.min() > 0.98 > pca.min()


def test_the_choice_shows_each_numbers_evidence():
    X, y, _ = shop_days()
    fit = icalib.LocalRegressionPCA("choose").fit(X, y)
    (axes,) = icalib.plot.cluster_choice(fit).axes
    assert axes.get_title() == "2 clusters chosen"
    assert_allclose(axes.lines[0].get_xydata(), fit.candidates_[:, :2] - [0, fit.candidates_[0, 1]])
    with pytest.raises(ValueError, match="choose"):
        icalib.plot.cluster_choice(icalib.LocalRegressionPCA().fit(X, y))


def test_stability_bars_need_restarts():
    X, _ = mixture()
    ica = icalib.FastICA(n_init=3).fit(X)
    (axes,) = icalib.plot.stability(ica).axes
    assert_allclose([bar.get_height() for bar in axes.patches], ica.stability_)
    with pytest.raises(ValueError, match="n_init"):
        icalib.plot.stability(icalib.FastICA().fit(X))
