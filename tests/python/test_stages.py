"""The library's tables as Python uses them, and what a model says of itself."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition
from sklearn.model_selection import GridSearchCV

import icalib
from generated import amari, mixture, regimes
from icalib._estimators.rotation import Rotation

STAGES = icalib.describe_stages()
ROTATIONS = [name for name, stage in STAGES.items() if stage.kind == "rotation"]


@pytest.mark.filterwarnings("ignore::icalib.ICAWarning")
@pytest.mark.parametrize("name", STAGES)
def test_each_stage_runs_and_refuses_just_the_options_that_it_does_not_read(name):
    X, y, _ = regimes()
    stage = STAGES[name]
    assert icalib.fit(name, X, y if stage.needs_criteria else None).stages[-1] == name
    read = {*stage.options, *(STAGES["whiten"].options if name in ROTATIONS else ())}
    for key in icalib.describe_options():
        # No option takes this word, so one that is let through fails in the library.
        with pytest.raises(ValueError, match=key) as refusal:
            icalib.fit(name, X, y, **{key: "nonsense"})
        assert ("cannot apply" in str(refusal.value)) == (key not in read)


def test_a_rotation_of_a_base_refuses_the_projections_options():
    X, _ = mixture()
    with pytest.raises(ValueError, match="components cannot apply"):
        icalib.fit("fastica", X, base=icalib.fit("whiten", X), components=2)


def test_applying_a_model_refuses_a_stages_option():
    X, _ = mixture()
    model = icalib.fit("fastica", X)
    for method in (model.transform, model.correlations):
        with pytest.raises(ValueError, match=r"'components'\] cannot apply"):
            method(X, components=2, threads=1)


@pytest.mark.parametrize(
    ("estimator", "has_y", "message"),
    [
        (icalib.LocalICA(fuzzifier=2), True, "fuzzifier cannot apply: it is for fcv or"),
        (icalib.LocalICA(alpha=0.3), False, "alpha cannot apply.* runs fcv and fastica"),
        (icalib.LocalICA(criteria="uncorrelated", objective="residual"), True, "objective cannot"),
        (icalib.LocalICA(rotation="infomax", fun="exp"), True, "fun cannot apply"),
        (icalib.LocalICA(1, fuzzifier=2), True, "fuzzifier cannot apply"),
        (icalib.Infomax(options={"contrast": "exp"}), False, r"options\['contrast'\] cannot"),
        (icalib.RegressionPCA(options={"clusters": 2}), True, r"options\['clusters'\] cannot"),
    ],
)
def test_a_parameter_that_cannot_apply_is_refused(estimator, has_y, message):
    X, y, _ = regimes()
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, y if has_y else None)


def test_a_search_over_the_clusters_may_fix_the_clusterings_parameters():
    X, y, _ = regimes()
    estimator = icalib.LocalICA(n_init=2, fuzziness=0.2)
    search = GridSearchCV(estimator, {"n_clusters": [1, 2]}, cv=2, error_score="raise")
    assert search.fit(X, y).best_params_ == {"n_clusters": 2}


def test_a_numeric_parameter_takes_its_options_words():
    X, y, _ = regimes()
    fitted = icalib.LocalICA("auto", "auto", rotation_tol="auto").fit(X, y)
    assert fitted.n_components_ == (2, 2)


@pytest.mark.parametrize("rotation", ROTATIONS)
@pytest.mark.filterwarnings("ignore:.*spectra that SOBI cannot tell apart")  # the rows are white
def test_an_estimator_needs_only_its_parameters_and_its_stage(rotation):
    class Small(Rotation):
        _STAGES = (rotation,)
        _OPTIONS = {"n_components": "components"}  # noqa: RUF012

        def __init__(self, n_components=None, *, n_jobs=None, verbose=False, options=None):
            self._keep(locals())

    X, _ = mixture()
    assert Small(3).fit(X).model_.to_bytes() == icalib.fit(rotation, X, components=3).to_bytes()


def test_a_model_says_what_it_is_and_what_made_it():
    X, y, _ = regimes()
    fitted = icalib.LocalICA(fun="cube", degree=2, fuzziness=0.25, random_state=7).fit(X, y)
    model = icalib.Model.from_bytes(fitted.model_.to_bytes())
    assert (model.kind, model.release) == ("pursuit", icalib.__version__)
    assert f"'pursuit', release {icalib.__version__}" in repr(model)
    assert tuple(model.options) == model.stages
    assert model.options["local_rpca"].items() >= {"fuzziness": "0.25", "seed": "7"}.items()
    assert model.options["fastica"].items() >= {"contrast": "kurtosis", "tol": "auto"}.items()
    kinds = [icalib.fit(name, X, y).kind for name in ("whiten", "residual_pca", "rpca")]
    assert kinds == ["components", "residual", "regression"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_another_tools_decomposition_is_applied_saved_and_refined(tmp_path):
    X, mixing = mixture(5000)
    theirs = decomposition.FastICA(max_iter=1, random_state=0).fit(X)
    model = icalib.Model.from_matrices(theirs.mean_, theirs.components_, theirs.mixing_)
    assert_array_equal(model["unmixing"], theirs.components_)
    model.save(tmp_path / "theirs.ica")
    for each in (model, icalib.load(tmp_path / "theirs.ica")):
        assert_allclose(each.transform(X), theirs.transform(X), atol=1e-10)
    refined = icalib.fit("infomax", X, base=model)
    assert amari(refined["unmixing"] @ mixing) < 0.03 < amari(theirs.components_ @ mixing)
    refined.save(tmp_path / "refined.ica")
    assert type(icalib.load(tmp_path / "refined.ica")) is icalib.Infomax


def test_matrices_may_be_lists_and_are_checked():
    model = icalib.Model.from_matrices(None, [[2, 0, 0], [0, 4, 0]])
    assert_allclose(model.inverse_transform([[2, 4]]), [[1, 1, 0]], atol=1e-15)
    for arguments, message in [
        ((None, [1, 2]), "unmixing must be 2-D"),
        (([0, 0, 0], np.eye(2)), "center"),
        ((None, [[1, 2], [2, 4]]), "singular"),
        ((None, np.eye(2), 2 * np.eye(2)), "does not undo"),
        ((None, [[np.nan]]), "NaN"),
    ]:
        with pytest.raises(ValueError, match=message):
            icalib.Model.from_matrices(*arguments)
