"""Local regression: its defaults, the choice of clusters, held-out scores and reports."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import icalib
from generated import regimes, shop_days
from pickles import FOLDER

FOLDS = {"folds": 5}


@pytest.mark.parametrize(
    ("parameters", "objective"),
    [
        ({}, "likelihood"),
        ({"alpha": 0.5}, "paper"),
        ({"fuzziness": 0.1}, "paper"),
        ({"objective": "residual"}, "residual"),
        ({"options": {"objective": "paper", "ridge": 0}}, "paper"),
    ],
)
@pytest.mark.parametrize("kind", [icalib.LocalRegressionPCA, icalib.LocalICA])
def test_a_parameter_of_the_paper_selects_its_objective(kind, parameters, objective):
    fit = kind(**parameters).fit(*regimes()[:2])
    assert fit.model_.options["local_rpca"]["objective"] == objective


def test_a_ridge_is_added_to_the_covariance_of_standardized_x():
    X, y, _ = regimes()
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    expected = np.linalg.solve(Z.T @ Z / len(Z) + 0.3 * np.eye(4), Z.T @ y / len(Z))
    assert_allclose(icalib.RegressionPCA(ridge=0.3).fit(Z, y).coef_, expected.T)
    assert_allclose(icalib.LocalICA(1, ridge=0.3).fit(Z, y).coef_[0], expected.T)


def test_the_number_of_clusters_is_chosen_and_may_be_one():
    X, y, weekend = shop_days()
    two = icalib.LocalICA("choose").fit(X, y)
    one = icalib.LocalICA("choose").fit(X[~weekend], y[~weekend])
    assert (one.n_clusters_, two.n_clusters_) == (1, 2)
    assert_allclose(two.candidates_[1], [2, two.evidence_, 0])
    assert two.report().candidates.query("chosen").index.tolist() == [2]
    assert icalib.FuzzyCVarieties("choose", 0).fit(regimes()[0]).n_clusters_ == 2


def test_advice_names_the_estimators_parameters():
    X, y, weekend = shop_days()
    with pytest.warns(icalib.ICAWarning) as caught:
        icalib.LocalRegressionPCA(3, random_state=0).fit(X[~weekend], y[~weekend])
    advice = " ".join(str(warning.message) for warning in caught)
    assert 'let n_clusters="choose" decide' in advice
    assert "raise n_init" in advice


def test_held_out_scores_are_those_of_new_rows():
    X, y, _ = shop_days()
    fit = icalib.LocalICA(options=FOLDS).fit(X, y)
    new = shop_days(seed=1)[:2]
    assert fit.held_out_r2_.mean() == pytest.approx(fit.score(*new), abs=0.02)
    one = icalib.RegressionPCA().fit(X, y).score(*new)
    assert fit.global_held_out_r2_.mean() == pytest.approx(one, abs=0.08)
    assert (fit.held_out_r2_ < fit.r2_).all()
    with pytest.raises(AttributeError, match="folds"):
        _ = icalib.LocalICA().fit(X, y).held_out_r2_


def test_the_report_has_the_planted_laws_in_the_columns_units():
    X, y, weekend = shop_days()
    fit = icalib.LocalICA(options=FOLDS).fit(X, y)
    report = fit.report()
    assert_allclose(report.clusters["share"], [5 / 7, 2 / 7], atol=0.01)
    assert set(report.profile[1].nlargest(2).index) == {"day=Sat", "day=Sun"}
    assert_allclose(report.means.loc["price", 1], X.price[weekend].mean(), rtol=1e-3)
    assert_allclose(report.slopes.loc["price", "north"], [-20, 20], rtol=0.05)
    assert_allclose(report.slopes.loc["heat", "south"], [3, -3], rtol=0.05)
    assert_allclose(report.noise, [[5, 5], [3, 3]], rtol=0.15)
    assert_array_equal(report.noise.T, fit.noise_)
    assert_array_equal(report.scores.T, [fit.held_out_r2_, fit.global_held_out_r2_, fit.r2_])
    dummies = pd.get_dummies(X, prefix_sep="=", dtype=float)
    line = dummies @ report.slopes["south", 1] + report.intercepts.loc["south", 1]
    assert_allclose(line, fit.predict(X, cluster=1)[:, 1])
    assert "global_held_out" in str(report)


def test_a_report_leaves_out_what_does_not_apply():
    X, y, _ = regimes()
    groups = icalib.FuzzyCVarieties(2, 0).fit(X).report()
    assert (groups.slopes, groups.scores, groups.noise, groups.candidates) == (None,) * 4
    assert list(groups.profile.index) == ["x0", "x1", "x2", "x3"]
    regression = icalib.RegressionPCA().fit(X, y)
    assert regression.report().profile is None
    assert_allclose(regression.noise_, (y - regression.predict(X)).std(axis=0))
    released = icalib.load(FOLDER / "1.0.0/local_ica.ica")
    assert_array_equal(released.report().slopes["q", 1], released.coef_[1][1])


@pytest.mark.filterwarnings("ignore::icalib.ICAWarning")
def test_the_first_releases_defaults_are_accepted_where_no_stage_reads_them():
    X, _, _ = regimes()
    fit = icalib.LocalICA(alpha=0.5, objective="paper").fit(X)
    assert fit.refit(X).model_.stages == ("fcv", "fastica")


def test_another_front_ends_file_gives_its_options_as_parameters(tmp_path):
    X, y, _ = regimes()
    options = {"alpha": 0.4, "ridge": 0, "folds": 3, "standardize": True, "seed": 7, "tol": 1e-6}
    model = icalib.fit(["local_rpca", "fastica"], X, y, clusters=2, **options)
    model.save(tmp_path / "model.ica")
    loaded = icalib.load(tmp_path / "model.ica")
    assert (loaded.objective, loaded.rotation_tol, loaded.options) == ("paper", 1e-6, {"folds": 3})
    scores = loaded.report().scores
    assert_frame_equal(loaded.fit(X, y).report().scores, scores, check_exact=True)
    assert loaded.model_.options == model.options
