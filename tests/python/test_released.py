"""What earlier releases pickled or saved keeps loading, whole and with the same answers."""

import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import icalib
from pickles import FOLDER, inputs, plain, questions

RECORDS = sorted(FOLDER.glob("*/*.pickle"))
ESTIMATORS = [path for path in RECORDS if not path.name.startswith("model")]

# Ninety rows are few, and 1.0.0 did not keep an Arrow table's names.
pytestmark = pytest.mark.filterwarnings(
    "ignore:X has feature names, but FastICA",
    "ignore::icalib.ICAWarning",
    "ignore::sklearn.exceptions.ConvergenceWarning",
)


def label(path):
    return f"{path.parent.name}-{path.stem}"


def opened(path):
    record = pickle.loads(path.read_bytes())
    return record, *inputs(np.load(path.with_name("rows.npy")), record["form"])


def assert_same(found, expected, name):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), name
        assert_same(list(found.values()), list(expected.values()), name)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_same(*pair, name)
    elif np.asarray(expected).dtype.kind == "f":
        # Another processor may sum in another order.
        rounding = 100 * np.finfo(np.asarray(expected).dtype).eps
        assert_allclose(found, expected, rounding, rounding, err_msg=name, strict=True)
    else:
        assert_array_equal(found, expected, name, strict=True)


@pytest.mark.parametrize(("release", "classes"), [("1.0.0", 10), ("1.1.0", 14)])
def test_every_class_of_each_release_is_covered(release, classes):
    records = (opened(path)[0] for path in FOLDER.glob(f"{release}/*.pickle"))
    assert len({type(pickle.loads(record["fresh"])) for record in records}) == classes


@pytest.mark.parametrize("state", ["fresh", "used"])
@pytest.mark.parametrize("path", RECORDS, ids=label)
def test_a_pickle_gives_the_answers_of_its_release(path, state):
    record, X, y = opened(path)
    loaded = pickle.loads(record[state])
    for subject in (pickle.loads(pickle.dumps(loaded)), loaded):
        asked = questions(subject, X, y)
        for name, expected in record["answers"].items():
            if name == "flags_":  # their wording may improve
                assert asked[name]().keys() == expected.keys()
            else:
                assert_same(plain(asked[name]()), expected, name)


@pytest.mark.parametrize("state", ["unfitted", "used"])
@pytest.mark.parametrize("path", ESTIMATORS, ids=label)
def test_a_pickled_estimator_clones_prints_and_refits(path, state):
    record, X, y = opened(path)
    loaded = pickle.loads(record[state])
    kind, parameters = type(loaded), loaded.get_params()
    assert kind is getattr(icalib, kind.__name__)
    assert parameters.keys() == inspect.signature(kind).parameters.keys()
    assert parameters.items() >= record["parameters"].items()
    assert repr(clone(loaded)) == repr(loaded) == repr(kind(**parameters))
    if "random_state" in parameters:
        loaded.set_params(random_state=0)
    anew = kind(**loaded.get_params()).fit(X, y)
    assert_array_equal(loaded.fit(X, y).transform(X, y), anew.transform(X, y))


@pytest.mark.filterwarnings("ignore:X has feature names")
@pytest.mark.parametrize("path", ESTIMATORS, ids=label)
def test_a_saved_file_opens_as_the_estimator_that_was_pickled(path):
    record, X, y = opened(path)
    loaded = icalib.load(path.with_suffix(".ica"))
    assert type(loaded) is type(pickle.loads(record["fresh"]))
    assert loaded.get_params().items() >= record["parameters"].items()
    if "pandas_output" in path.name:
        loaded.set_output(transform="pandas")
    asked = questions(loaded, X, y)
    for name in record["answers"].keys() - {"flags_", "labels_", "memberships_"}:
        assert_same(plain(asked[name]()), record["answers"][name], name)


def test_a_parameter_newer_than_the_pickle_takes_its_default():
    older = icalib.LocalICA(3, alpha=0.2)
    del older.degree, older.fuzzifier
    assert (
        pickle.loads(pickle.dumps(older)).get_params() == icalib.LocalICA(3, alpha=0.2).get_params()
    )


def test_a_pickle_loads_before_icalib_is_imported(child_environment):
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    pickled = opened(FOLDER / "1.0.0/varieties.pickle")[0]["fresh"]
    output = subprocess.check_output(
        [sys.executable, "-c", program], input=pickled, env=child_environment
    )
    assert output == b"FuzzyCVarieties(n_components=1)\n"


def test_a_model_from_the_first_release_says_so():
    model = pickle.loads(opened(FOLDER / "1.0.0/model_local.pickle")[0]["fresh"])
    assert (model.kind, model.release, model.options) == ("regression", "1.0.0", {})


def test_an_arrow_tables_rows_do_not_outlive_the_pickle_that_held_them():
    record, X, _ = opened(FOLDER / "1.0.0/fastica_arrow.pickle")
    loaded = pickle.loads(record["fresh"])
    assert b"pyarrow" in record["fresh"]
    assert b"pyarrow" not in pickle.dumps(loaded)
    assert loaded.transform(X[:5]).shape == (5, 2)
