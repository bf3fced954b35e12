"""A refit on new rows, which can be compared with the fit that it started from."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import icalib
from generated import mixture, shop_days


def test_a_refit_keeps_the_clusters_places_though_a_category_is_gone():
    X, y, weekend = shop_days()
    first = icalib.LocalICA("choose").fit(X, y)
    before = pickle.dumps(first.model_)
    X, y, weekend = shop_days(seed=1)
    kept = weekend | (X.day == "Mon")
    second = first.refit(X[kept], y[kept])
    assert pickle.dumps(first.model_) == before
    assert second.model_.names == first.model_.names
    assert_array_equal(second.labels_, weekend[kept])
    assert second.sizes_[0] < second.sizes_[1]
    for cluster in range(2):
        old, new = (fit.transform(X[kept], cluster=cluster) for fit in (first, second))
        own = second.labels_ == cluster
        assert np.corrcoef(old[own], new[own], rowvar=False).diagonal(2).min() > 0.9


@pytest.mark.parametrize("parameters", [{}, {"whiten": "arbitrary-variance", "w_init": np.eye(4)}])
def test_a_refit_keeps_each_components_place_and_sign(parameters):
    X, _ = mixture(rows=6000)
    first = icalib.FastICA(**parameters).fit(X[:3000])
    # The weakest source becomes the strongest, so a fresh fit would put it first.
    later = first.inverse_transform(first.transform(X[3000:]) * [1, 1, 1, 9])
    second = first.refit(later)
    matches = np.corrcoef(first.transform(later), second.transform(later), rowvar=False)
    assert matches.diagonal(4).min() > 0.99
    assert second.explained_variance_ratio_.argmax() == 3


def test_a_refit_refuses_other_columns_categories_and_stages():
    X, y, _ = shop_days()
    fit = icalib.LocalICA().fit(X, y)
    with pytest.raises(ValueError, match="feature names"):
        fit.refit(X[X.columns[::-1]], y)
    with pytest.raises(ValueError, match="category 'Feast'"):
        fit.refit(X.replace("Sun", "Feast"), y)
    with pytest.raises(ValueError, match="now call for fcv and fastica"):
        fit.refit(X)
    with pytest.raises(ValueError, match="keeps the model's 2"):
        fit.set_params(n_clusters=3).refit(X, y)
