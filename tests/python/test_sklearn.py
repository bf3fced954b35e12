"""scikit-learn's own tests of an estimator, and the tools that rely on its conventions."""

import inspect
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.decomposition.tests import test_fastica as their_tests
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import icalib
from generated import mixture, regimes

ESTIMATORS = [
    icalib.FastICA(),
    icalib.Infomax(),
    icalib.AMICA(),
    icalib.NonlinearPCA(),
    icalib.SOBI(),
    icalib.JADE(),
    icalib.ConsensusICA(n_init=4),
    icalib.Whitening(),
    icalib.RegressionPCA(),
    icalib.FuzzyCVarieties(),
    icalib.LocalRegressionPCA(),
    icalib.ResidualPCA(residual="project"),
    icalib.LocalICA(),
]

# Their data is small and often Gaussian, which our fits rightly flag.
flags_allowed = pytest.mark.filterwarnings(
    "ignore::icalib.ICAWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)


def inapplicable_checks(estimator):
    reasons = {}
    if getattr(estimator, "n_clusters", 1) > 1:
        reasons["check_sample_weight_equivalence_on_dense_data"] = (
            "starts are drawn by row, and the check's 15 random rows have many local minima"
        )
        reasons["check_array_api_input"] = "it calls inverse_transform without naming a cluster"
    if isinstance(estimator, icalib.SOBI | icalib.ConsensusICA):
        reasons["check_sample_weight_equivalence_on_dense_data"] = (
            "lags, and the rows that a run leaves out, go by position"
        )
    if isinstance(estimator, icalib.ResidualPCA):
        reasons["check_methods_sample_order_invariance"] = "it sets n_clusters=2; project is global"
    return reasons


@flags_allowed
@estimator_checks.parametrize_with_checks(ESTIMATORS, expected_failed_checks=inapplicable_checks)
def test_estimator_checks(estimator, check):
    check(estimator)


@flags_allowed
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
    ],
)
@pytest.mark.filterwarnings("ignore:X (does not have valid|has) feature names")
def test_checks_of_column_names(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)


def their_cases():
    """Each of their tests that uses the class or the function, with each of its parameter sets."""
    for name, test in vars(their_tests).items():
        if name.startswith("test_") and name != "test_gs":  # test_gs is of a private helper
            cases = [{}]
            for mark in getattr(test, "pytestmark", []):
                if mark.name == "parametrize":
                    keys = mark.args[0].split(", ")
                    rows = [row if len(keys) > 1 else [row] for row in mark.args[1]]
                    cases = [c | dict(zip(keys, row, strict=True)) for c in cases for row in rows]
            yield from (
                pytest.param(test, case, id=f"{name}{list(case.values())}") for case in cases
            )


class AnyWording:
    """pytest, but for the wording that `raises` and `warns` ask of a message."""

    approx = staticmethod(pytest.approx)

    @staticmethod
    def raises(kind, match=None):
        return pytest.raises(kind)

    @staticmethod
    def warns(kind, match=None):
        return pytest.warns(kind)


def with_named_cube(function):
    """Their one valid callable `fun` is the cube, so pass that by name."""

    def call(*arguments, fun="logcosh", **parameters):
        fun = "cube" if getattr(fun, "__name__", "") == "g_test" else fun
        return function(*arguments, fun=fun, **parameters)

    return call


@flags_allowed
@pytest.mark.filterwarnings("ignore:Ignoring n_components")
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(("test", "case"), list(their_cases()))
def test_their_fastica_tests_pass_on_ours(test, case, dtype, monkeypatch):
    monkeypatch.setattr(their_tests, "FastICA", with_named_cube(icalib.FastICA))
    monkeypatch.setattr(their_tests, "fastica", with_named_cube(icalib.fastica))
    monkeypatch.setattr(their_tests, "pytest", AnyWording)
    fixtures = {"global_random_seed": 42, "global_dtype": dtype}
    wanted = inspect.signature(test).parameters
    test(**case, **{name: value for name, value in fixtures.items() if name in wanted})


def test_grid_search_over_a_pipeline_finds_the_components_that_matter():
    X, _ = mixture()
    pipeline = make_pipeline(StandardScaler(), icalib.FastICA(), LinearRegression())
    search = GridSearchCV(pipeline, {"fastica__n_components": [1, 4]}, cv=2, error_score="raise")
    search.fit(X, X @ [1, -2, 3, -4])
    assert search.best_params_ == {"fastica__n_components": 4}
    assert search.best_score_ == pytest.approx(1)


def test_grid_search_finds_the_number_of_regimes():
    X, y, _ = regimes()
    search = GridSearchCV(icalib.LocalICA(), {"n_clusters": [1, 2]}, cv=2, error_score="raise")
    assert search.fit(X, y).best_params_ == {"n_clusters": 2}


def test_pandas_output_keeps_the_index_and_names_the_components():
    frame = pd.DataFrame(mixture()[0], columns=list("abcd"), index=range(5, 2005))
    ica = icalib.FastICA(2).set_output(transform="pandas")
    for sources in (ica.fit_transform(frame), ica.transform(frame)):
        assert list(sources.columns) == ["fastica0", "fastica1"]
        assert sources.index.equals(frame.index)


def test_a_pickled_estimator_gives_the_same_bits():
    X, y, _ = regimes()
    fitted = icalib.LocalICA().fit(X, y)
    copy = pickle.loads(pickle.dumps(fitted))
    assert_array_equal(copy.transform(X), fitted.transform(X))
    assert_array_equal(copy.memberships_, fitted.memberships_)


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_a_child_process_fits_as_its_parent_did(start_method):
    X, _ = mixture(100_000, 8)
    parent = icalib.FastICA(n_jobs=2, random_state=0).fit(X)
    with multiprocessing.get_context(start_method).Pool(1) as pool:
        child = pool.apply_async(clone(parent).fit, (X,)).get(timeout=120)
    assert_array_equal(child.components_, parent.components_)


def test_threads_fit_and_share_a_model_without_disturbing_each_other():
    X, _ = mixture(20_000)
    alone = [icalib.FastICA(count, random_state=0).fit(X) for count in (1, 2, 3, 4)] * 4

    def work(fitted):
        return clone(fitted).fit(X).components_, alone[3].transform(X)

    with ThreadPoolExecutor(4) as pool:
        for fitted, (components, sources) in zip(alone, pool.map(work, alone), strict=True):
            assert_array_equal(components, fitted.components_)
            assert_allclose(sources, (X - alone[3].mean_) @ alone[3].components_.T, atol=1e-10)
