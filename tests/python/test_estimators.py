"""What each estimator finds, and how its parameters, flags and errors reach the user."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import kurtosis
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score, r2_score

import icalib
from generated import amari, mixture, planes, regimes

ROTATIONS = [icalib.FastICA, icalib.Infomax, icalib.NonlinearPCA]


@pytest.mark.parametrize("kind", ROTATIONS)
def test_rotations_unmix_and_their_attributes_describe_the_sources(kind):
    X, mixing = mixture(5000, flat=1)
    ica = kind()
    sources = ica.fit_transform(X)
    assert amari(ica.components_ @ mixing) < 0.03
    assert_allclose(sources, (X - ica.mean_) @ ica.components_.T, atol=1e-10)
    assert_allclose(sources @ ica.mixing_.T + ica.mean_, X, atol=1e-10)
    assert_allclose(ica.inverse_transform(sources), X, atol=1e-10)
    assert_allclose(ica.kurtosis_, kurtosis(sources), atol=1e-3)
    assert ica.converged_
    assert ica.flags_ == {}
    assert ica.stability_ is None
    assert not ica.gaussian_like_.any()


@pytest.mark.parametrize("kind", [*ROTATIONS, icalib.Whitening])
def test_integer_weights_equal_repeated_rows(kind):
    X, _ = mixture()
    weights = np.random.default_rng(0).integers(0, 4, len(X))
    parameters = {} if kind is icalib.Whitening else {"tol": 1e-11}
    weighted = kind(**parameters).fit(X, sample_weight=weights)
    repeated = kind(**parameters).fit(X.repeat(weights, axis=0))
    assert_allclose(weighted.components_, repeated.components_, atol=1e-8)


@pytest.mark.parametrize(
    "kind", [icalib.FuzzyCVarieties, icalib.LocalRegressionPCA, icalib.ResidualPCA, icalib.LocalICA]
)
@pytest.mark.filterwarnings("ignore:.*no better than one cluster")
def test_integer_weights_equal_repeated_rows_in_clusters(kind):
    X, y, labels = regimes()
    weights = np.random.default_rng(0).integers(0, 4, len(X))
    start = np.eye(2)[labels]
    parameters = {"tol": 1e-12} | ({"rotation_tol": 1e-11} if kind is icalib.LocalICA else {})
    weighted = kind(2, 1, init=start, **parameters).fit(X, y, weights)
    repeated = kind(2, 1, init=start.repeat(weights, axis=0), **parameters)
    repeated.fit(X.repeat(weights, axis=0), y.repeat(weights, axis=0))
    assert_allclose(weighted.transform(X, y), repeated.transform(X, y), atol=1e-7)


def test_restarts_score_planted_sources_as_stable():
    ica = icalib.FastICA(n_init=4).fit(mixture()[0])
    assert ica.stability_.shape == (4,)
    assert ica.stability_.min() > 0.999


def test_removal_keeps_what_the_projection_discarded():
    X, _ = mixture()
    ica = icalib.FastICA(2).fit(X)
    removed = np.outer(ica.transform(X)[:, 1], ica.mixing_[:, 1])
    assert_allclose(ica.remove_components(X, 1), X - removed, atol=1e-10)
    assert_array_equal(ica.remove_components(X, []), X)
    with pytest.raises(ValueError, match="not a mask"):
        ica.remove_components(X, np.array([False, True]))


def test_local_ica_without_criteria_unmixes_each_plane():
    X, labels, mixings = planes()
    ica = icalib.LocalICA(3).fit(X)
    assert adjusted_rand_score(labels, ica.labels_) > 0.9
    assert_allclose(ica.memberships_.sum(axis=0), ica.sizes_)
    assert_array_equal(ica.memberships(X), ica.memberships_)
    sources = ica.transform(X)
    for cluster, unmixing in enumerate(ica.components_):
        plane = np.bincount(labels[ica.labels_ == cluster]).argmax()
        assert amari(unmixing @ mixings[plane]) < 0.1
        own = sources[:, 2 * cluster : 2 * cluster + 2]
        assert_allclose(own, (X - ica.centers_[cluster]) @ unmixing.T, atol=1e-10)
        assert_array_equal(own, ica.transform(X, cluster=cluster))
        rebuilt = own @ ica.mixing_[cluster].T + ica.centers_[cluster]
        assert_allclose(ica.inverse_transform(own, cluster=cluster), rebuilt, atol=1e-10)
        expected = icalib.fuzzy_kurtosis(own, ica.memberships_[:, cluster])
        assert_allclose(ica.kurtosis_[cluster], expected, atol=1e-3)
    with pytest.raises(ValueError, match="cluster must be from 0 to 2"):
        ica.inverse_transform(sources)
    with pytest.raises(ValueError, match="rpca"):
        ica.predict(X)


def test_bic_prefers_the_planted_number_of_clusters():
    X, _, _ = planes()
    two, three = (icalib.FuzzyCVarieties(clusters).fit(X) for clusters in (2, 3))
    assert three.bic_ < two.bic_
    assert_array_equal(three.predict(X), three.labels_)


@pytest.mark.parametrize("kind", [icalib.LocalRegressionPCA, icalib.LocalICA])
def test_criteria_give_regimes_that_predict_new_rows(kind):
    X, y, labels = regimes()
    fitted = kind().fit(X, y)
    assert_array_equal(fitted.labels_, labels)
    assert_allclose(fitted.r2_, r2_score(y, fitted.predict(X), multioutput="raw_values"))
    new_X, new_y, new_labels = regimes(seed=1)
    assert fitted.score(new_X, new_y) > 0.98
    assert_array_equal(fitted.memberships(new_X).argmax(axis=1), new_labels)
    assert (
        r2_score(new_y[new_labels == 1], fitted.predict(new_X[new_labels == 1], cluster=1)) > 0.98
    )


def test_correlations_are_weighted_by_membership_and_mask_constant_columns():
    X, y, labels = regimes()
    X = np.column_stack([X, labels * (np.arange(len(X)) % 2)])
    ica = icalib.LocalICA().fit(X, y)
    for cluster, table in enumerate(ica.correlations(X, y)):
        columns = np.column_stack([X, y, ica.transform(X, cluster=cluster)])
        covariance = np.cov(columns.T, aweights=ica.memberships_[:, cluster], bias=True)
        deviations = np.sqrt(covariance.diagonal())
        assert_allclose(table.data * deviations[:7, None], covariance[:7, 7:], atol=1e-8)
        assert np.flatnonzero(table.mask[:, 0]).tolist() == ([4] if cluster == 0 else [])


def test_uncorrelated_components_ignore_the_criteria():
    X, _ = mixture(5000)
    y = np.random.default_rng(1).normal(size=len(X))
    X = X + np.outer(y, [3, -1, 2, 1])
    ica = icalib.LocalICA(1, criteria="uncorrelated")
    sources = ica.fit_transform(X, y)
    assert_allclose((y - y.mean()) @ sources / len(y), 0, atol=1e-10)
    assert_allclose(ica.inverse_transform(sources, y), X, atol=1e-10)
    with pytest.raises(ValueError, match=r"\by\b"):
        ica.transform(X)


@pytest.mark.parametrize("rotation", ["fastica", "infomax", "nonlinear_pca"])
def test_stages_compose_under_their_own_names(rotation):
    X, y, _ = regimes()
    base = icalib.fit("local_rpca", X, y, clusters=2)
    model = icalib.fit(rotation, X, y, base=base)
    assert model.stages == ("local_rpca", rotation)
    assert model.to_bytes() == icalib.fit(model.stages, X, y, clusters=2).to_bytes()
    assert (
        model.to_bytes()
        == icalib.LocalICA(rotation=rotation, random_state=0).fit(X, y).model_.to_bytes()
    )
    assert_array_equal(model.arrays(1)["unmixing"], model["unmixing", 1])
    assert model.get("criteria_unmixing") is None
    with pytest.raises(ValueError, match="stage 1 must be one of fastica"):
        icalib.fit([rotation, "whiten"], X)


def test_options_reach_the_library_and_do_not_outlast_their_fit():
    X, _ = mixture()
    default = icalib.FastICA(random_state=0).fit(X).components_
    other = icalib.FastICA(
        options={"precision": "float64", "instruction_set": "baseline"}, random_state=0
    ).fit(X)
    assert not np.array_equal(other.components_, default)
    assert_allclose(other.components_, default, atol=1e-4)
    assert_array_equal(icalib.FastICA(random_state=0).fit(X).components_, default)
    assert icalib.describe_options()["precision"].default == "auto"


@pytest.mark.parametrize("source", [int, np.random.RandomState, np.random.default_rng])
def test_the_random_state_decides_the_start(source):
    X, _ = mixture()
    first, again, other = (icalib.FastICA(random_state=source(n)).fit(X) for n in (1, 1, 2))
    assert_array_equal(first.components_, again.components_)
    assert not np.array_equal(first.components_, other.components_)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_components": -1}, "invalid n_components"),
        ({"n_components": 1.5}, "invalid n_components"),
        ({"max_iter": 2**64 + 5}, "invalid max_iter"),
        ({"tol": float("nan")}, "invalid tol"),
        ({"fun": "tanh"}, "invalid fun.*logcosh"),
        ({"fun": np.tanh}, "callable"),
        ({"fun_args": {"alpha": 3}}, "invalid fun_args"),
        ({"fun_args": {"alhpa": 1}}, "alhpa"),
        ({"n_jobs": 0}, "invalid n_jobs"),
        ({"whiten": True}, "whiten must be"),
        ({"w_init": np.eye(3)}, r"w_init.*\(4, 4\)"),
        ({"options": {"precisoin": "float32"}}, "precisoin"),
        ({"options": {"tol": 0.1}, "tol": 0.2}, "already set"),
    ],
)
def test_a_bad_parameter_is_named(parameters, message):
    with pytest.raises(ValueError, match=message):
        icalib.FastICA(**parameters).fit(mixture()[0])


def test_flags_become_warnings_at_the_callers_line():
    X, _ = mixture()
    ica = icalib.FastICA(max_iter=1, tol=1e-12)
    with pytest.warns(ConvergenceWarning, match="FastICA did not converge") as caught:
        ica.fit_transform(X)
    assert not ica.converged_
    assert caught[0].filename == __file__
    with pytest.warns(icalib.ICAWarning, match=r"\(it has 4\)"):
        assert "fewer_components" in icalib.FastICA(5).fit(X[:, [0, 1, 2, 3, 3]]).flags_


def test_the_gaussian_warning_says_which_components():
    rng = np.random.default_rng(0)
    X = np.column_stack([9 * rng.laplace(size=5000), rng.normal(size=(5000, 2))])
    with pytest.warns(icalib.ICAWarning, match=r"\(components \[1, 2\]\)"):
        icalib.FastICA().fit(X)


def test_a_refit_forgets_the_old_attributes():
    X, _ = mixture()
    ica = icalib.FastICA().fit(X)
    assert ica.mixing_.shape == (4, 4)
    assert ica.fit(X[:, :3]).mixing_.shape == (3, 3)


def test_only_verbose_fits_show_a_bar(capfd):
    X, _ = mixture()
    quiet = icalib.FastICA(random_state=0).fit(X)
    assert capfd.readouterr() == ("", "")
    assert_array_equal(
        icalib.FastICA(verbose=True, random_state=0).fit(X).components_, quiet.components_
    )
    assert "fastica 100%" in capfd.readouterr().err


def test_optional_packages_load_only_on_use(child_environment):
    program = "import sys, icalib; print({'mne', 'matplotlib', 'tqdm', 'mpi4py'} & {*sys.modules})"
    output = subprocess.check_output([sys.executable, "-c", program], env=child_environment)
    assert output == b"set()\n"


@pytest.mark.parametrize(("names", "column"), [(None, r"X\[:, 2\]"), (list("abcd"), "c")])
def test_a_warning_says_which_rows_and_columns(names, column, monkeypatch):
    X, _ = mixture()
    X[10, 2] = -99999
    arrays = {
        "rows": np.array([[10.0, 3], *([row, 1] for row in range(100, 800, 100))]),
        "columns": np.eye(4)[[2]],
    }
    get = icalib.Model.get

    def with_more_faults(model, name, cluster=0):
        flagged = name.startswith(("dominant_", "outlier_"))
        return arrays[name.partition("_")[2]] if flagged else get(model, name, cluster)

    monkeypatch.setattr(icalib.Model, "get", with_more_faults)
    rows = "rows 10 to 12, 100, 200, 300, 400 and 3 more"
    with pytest.warns(icalib.ICAWarning, match=rf"\({rows}; columns {column}\)"):
        icalib.Whitening().fit(pd.DataFrame(X, columns=names))
