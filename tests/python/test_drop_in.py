"""What programs that were written for scikit-learn's Fast ICA rely on."""

import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition

import icalib
from generated import like, mixture, planes, regimes

START = np.random.default_rng(1).normal(size=(4, 4))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "kind", [icalib.FastICA, icalib.Infomax, icalib.NonlinearPCA, icalib.FuzzyCVarieties]
)
def test_unseeded_fits_follow_numpys_global_generator(kind):
    noise = np.random.default_rng(0).normal(size=(500, 6))

    def two_fits():
        np.random.seed(1)  # noqa: NPY002
        return [kind(max_iter=5).fit_transform(noise) for _ in range(2)]

    (first, second), again = two_fits(), two_fits()
    assert not np.allclose(first, second, atol=1e-3)
    assert_array_equal([first, second], again)


def test_a_seed_among_the_options_and_the_stages_own_seed_are_fixed():
    X, _ = mixture()
    expected = icalib.fit("fastica", X).to_bytes()
    assert icalib.FastICA(options={"seed": 0}).fit(X).model_.to_bytes() == expected
    assert icalib.FastICA(random_state=0).fit(X).model_.to_bytes() == expected


def test_a_flag_is_shown_by_default_but_is_no_user_warning(child_environment):
    program = """if True:
        import warnings, numpy, icalib
        warnings.simplefilter("error", UserWarning)
        warnings.simplefilter("error", RuntimeWarning)
        icalib.FastICA(random_state=0).fit(numpy.random.default_rng(0).normal(size=(5000, 3)))
    """
    result = subprocess.run(
        [sys.executable, "-c", program], env=child_environment, capture_output=True, check=True
    )
    assert b"ICAWarning: FastICA: Two or more components" in result.stderr


def white(X):
    return icalib.Whitening().fit_transform(X)


@pytest.mark.parametrize("whiten", ["unit-variance", "arbitrary-variance", False])
def test_each_whiten_gives_scikit_learns_matrices(whiten, tmp_path):
    X = mixture(5000)[0] if whiten else white(mixture(5000)[0])
    shared = {"whiten": whiten, "w_init": START}
    theirs = decomposition.FastICA(tol=1e-15, max_iter=1000, **shared).fit(X)
    ours = icalib.FastICA(tol=1e-10, **shared).fit(X if whiten else 2 * X)
    scale = np.abs(theirs.components_).max()
    assert_allclose(
        like(theirs.components_, ours.components_), theirs.components_, atol=1e-6 * scale
    )
    assert_allclose(ours.mixing_, np.linalg.pinv(ours.components_))
    shifted = X + 3
    expected = (shifted - (theirs.mean_ if whiten else 0)) @ ours.components_.T
    ours.save(tmp_path / "model.ica")
    loaded = icalib.load(tmp_path / "model.ica")
    for each in (ours, ours.model_, loaded, icalib.Model.load(tmp_path / "model.ica")):
        assert_allclose(each.transform(shifted), expected)
        assert_allclose(each.inverse_transform(expected), shifted)
    assert (loaded.whiten, loaded.n_iter_) == (whiten, ours.n_iter_)
    assert_array_equal(loaded.kurtosis_, ours.kurtosis_)
    assert_allclose(ours.correlations(X), np.corrcoef(X.T, expected.T)[:4, 4:], atol=1e-10)


@pytest.mark.parametrize("whiten", ["unit-variance", "arbitrary-variance", False])
def test_the_function_returns_matrices_that_give_its_sources(whiten):
    X = white(mixture()[0]) + 3
    K, W, sources, mean = icalib.fastica(X, whiten=whiten, return_X_mean=True)
    assert_allclose((X - mean) @ (W @ K).T if whiten else X @ W.T, sources)
    assert (K is None) == (mean is None) == (not whiten)
    if whiten != "unit-variance":
        assert_allclose(W @ W.T, np.eye(4), atol=1e-6)


def test_rows_that_are_said_to_be_white_and_are_not_get_a_warning():
    with pytest.warns(icalib.ICAWarning, match="X is not white"):
        icalib.FastICA(whiten=False).fit(mixture()[0])


def test_numpy_strings_are_strings():
    X, y, _ = regimes()
    for kind, words in {
        icalib.FastICA: {"fun": "cube", "algorithm": "parallel", "whiten": "arbitrary-variance"},
        icalib.LocalICA: {"fun": "cube", "criteria": "related", "rotation": "fastica"},
        icalib.Whitening: {"method": "zca"},
    }.items():
        fits = (
            kind(random_state=0, options={text("missing"): text("drop")})
            .set_params(**{name: text(word) for name, word in words.items()})
            .fit_transform(X, y)
            for text in (str, np.str_)
        )
        assert_array_equal(*fits)


def zero_a_column(ica):
    ica.mixing_[:, 1] = 0


def zero_a_row(ica):
    ica.components_[2] = 0


def keep_two(ica):
    ica.components_, ica.mixing_ = ica.components_[:2], ica.mixing_[:, :2]


def flip_and_move(ica):
    ica.components_[0] *= -2
    ica.mixing_[:, 0] /= -2
    ica.mean_ += 1


@pytest.mark.parametrize("edit", [zero_a_column, zero_a_row, keep_two, flip_and_move])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_edited_matrices_act_as_they_do_in_scikit_learn(edit, dtype):
    X = mixture()[0].astype(dtype)
    ours, theirs = icalib.FastICA().fit(X), decomposition.FastICA().fit(X)
    for name in ("components_", "mixing_", "mean_"):
        setattr(theirs, name, getattr(ours, name).copy())
    edit(ours)
    edit(theirs)
    sources = theirs.transform(X)
    for each in (ours, pickle.loads(pickle.dumps(ours))):
        assert_allclose(each.transform(X), sources, atol=1e-4, strict=True)
        rebuilt = theirs.inverse_transform(sources)
        assert_allclose(each.inverse_transform(sources), rebuilt, atol=1e-4, strict=True)
        removed = np.outer(sources[:, 1], theirs.mixing_[:, 1])
        assert_allclose(each.remove_components(X, 1), X - removed, atol=1e-4)
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    assert_allclose(ours.fit(X).inverse_transform(ours.transform(X)), X, atol=1e-4)


def test_a_file_holds_the_edits_or_is_refused(tmp_path):
    X, path = pd.DataFrame(mixture()[0], columns=list("abcd")), tmp_path / "model.ica"
    ica = icalib.FastICA().fit(X)
    flip_and_move(ica)
    ica.save(path)
    assert_allclose(icalib.load(path).transform(X), ica.transform(X))
    zero_a_column(ica)
    with pytest.raises(ValueError, match="cannot hold the edited matrices"):
        ica.save(path)


def test_edits_to_one_cluster_leave_the_others_alone():
    X, _, _ = planes()
    ica = icalib.LocalICA(3).fit(X)
    sources = ica.transform(X)
    ica.components_[1][0] = 0
    assert_allclose(ica.transform(X), sources * [1, 1, 0, 1, 1, 1], atol=1e-10)


def test_edits_keep_the_criterias_part_of_a_residual_model():
    X, y, _ = regimes()
    ica = icalib.ResidualPCA().fit(X, y)
    sources, cleaned = ica.transform(X, y), ica.remove_components(X, 1, y)
    ica.mixing_[0][:, 1] = 0
    assert_allclose(ica.transform(X, y), sources, atol=1e-10)
    assert_allclose(ica.inverse_transform(sources, y), cleaned, atol=1e-10)


def test_edited_matrices_treat_gaps_and_bad_indices_as_the_model_does():
    X = pd.DataFrame(mixture()[0], columns=list("abcd"))
    ica = icalib.FastICA().fit(X)
    zero_a_row(ica)
    with pytest.raises(ValueError, match="from 0 to 3"):
        ica.remove_components(X, [-1])
    X.loc[5, "c"] = np.inf
    with pytest.raises(ValueError, match=r"x\[5, 2\].*\(column 'c'\)"):
        ica.transform(X)
    with warnings.catch_warnings(action="error"):
        sources = ica.set_params(options={"missing": "drop"}).transform(X)
    assert np.isnan(sources).sum(axis=1).tolist() == [4 * (row == 5) for row in range(len(X))]


def test_parallel_converges_within_the_iterations_that_programs_allow_scikit_learn():
    """tedana allows 500, and fits again after any failure. Most of its components are weak."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.laplace(size=(5000, 5)), rng.standard_t(60, size=(5000, 20))])
    shared = {"max_iter": 300, "random_state": 0}
    with warnings.catch_warnings(action="ignore"):
        assert not icalib.FastICA(algorithm="symmetric", **shared).fit(X).converged_
        assert icalib.FastICA(algorithm="parallel", **shared).fit(X).converged_
