"""Frames of pandas, polars and Arrow: their labels, categories and gaps."""

import datetime
import pickle
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression

import icalib
from generated import mixture, regimes

FRAMES = {
    "pandas": pd.DataFrame,
    "objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "arrow-backed": lambda columns: pd.DataFrame(columns).convert_dtypes(dtype_backend="pyarrow"),
    "polars": pl.DataFrame,
    "lazy": pl.LazyFrame,
    "arrow": pa.table,
    "batch": pa.record_batch,
}
DROP = {"missing": "drop"}


@pytest.fixture(params=FRAMES)
def frame(request):
    return FRAMES[request.param]


def shops(rows=600):
    """Columns as lists; the same as numbers, with dummies; and the sales that they explain."""
    rng = np.random.default_rng(0)
    price, staff, holiday = (
        rng.normal(size=rows),
        rng.integers(9, size=rows),
        rng.random(rows) < 0.3,
    )
    day, offer = rng.choice(["Mon", "Tue", "Wed"], rows), rng.choice(["no", "yes"], rows)
    columns = {"price": price, "day": day, "staff": staff, "offer": offer, "holiday": holiday}
    days = day[:, None] == ["Mon", "Tue", "Wed"]
    numbers = np.column_stack([price, days, staff, offer == "yes", holiday])
    sales = numbers @ [-1, 0, 2, 1, 0.3, 3, -2] + 0.1 * rng.normal(size=rows)
    return {name: values.tolist() for name, values in columns.items()}, numbers, sales


def test_a_frame_gives_its_names_and_keeps_none_of_its_rows(frame):
    X, _ = mixture()
    columns = dict(zip("abcd", X.T.tolist(), strict=True))
    ica = icalib.FastICA(random_state=0).fit(frame(columns))
    assert len(pickle.dumps(ica)) < 5000
    assert list(ica.feature_names_in_) == ica.model_.names == list("abcd")
    others = frame({name: values[:9] for name, values in columns.items()})
    assert_allclose(ica.transform(others), icalib.FastICA(random_state=0).fit_transform(X)[:9])
    with pytest.raises(ValueError, match="same order"):
        ica.transform(frame(dict(reversed(columns.items()))))


def test_categories_become_dummies(frame, tmp_path):
    columns, numbers, sales = shops()
    fitted = icalib.RegressionPCA(ridge=0).fit(frame(columns), sales)
    assert (fitted.n_features_in_, list(fitted.feature_names_in_)) == (5, list(columns))
    assert fitted.model_.names[1:6] == ["day=Mon", "day=Tue", "day=Wed", "staff", "offer=yes"]
    expected = LinearRegression().fit(numbers, sales).predict(numbers)
    fitted.save(tmp_path / "shops.ica")
    # One row shows one category of each column, so it must get the dummies of the fit.
    one_row = frame({name: values[:1] for name, values in columns.items()})
    for each in (fitted, icalib.load(tmp_path / "shops.ica"), pickle.loads(pickle.dumps(fitted))):
        assert_allclose(each.predict(frame(columns)), expected)
        assert_allclose(each.predict(one_row), expected[:1])
    columns["day"][5] = "Sun"
    with pytest.raises(ValueError, match=r"column 'day' of X has the category 'Sun'.*'Mon'"):
        fitted.predict(frame(columns))


@pytest.mark.parametrize("column", ["price", "day", "staff", "offer", "holiday"])
def test_a_gap_is_named_or_skipped(frame, column):
    columns, numbers, sales = shops()
    whole = icalib.RegressionPCA().fit(frame(columns), sales)
    columns[column][7] = None
    gappy, good = frame(columns), np.arange(len(sales)) != 7
    for attempt in (lambda: icalib.RegressionPCA().fit(gappy, sales), lambda: whole.predict(gappy)):
        with pytest.raises(ValueError, match=rf"x\[7, \d\] is NaN.*\(column '{column}'\)"):
            attempt()
    predicted = icalib.RegressionPCA(ridge=0, options=DROP).fit(gappy, sales).predict(gappy)
    assert np.isnan(predicted[7])
    expected = LinearRegression().fit(numbers[good], sales[good]).predict(numbers[good])
    assert_allclose(predicted[good], expected)


@pytest.mark.parametrize(
    "declare",
    [
        lambda table: pd.DataFrame(table).astype({"day": "category"}),
        lambda table: pl.DataFrame(table).cast({"day": pl.String}).cast({"day": pl.Categorical}),
        lambda table: pa.table(table | {"day": pa.array(table["day"]).dictionary_encode()}),
    ],
    ids=["pandas", "polars", "arrow"],
)
def test_numbers_are_categories_if_their_type_says_so(declare):
    columns, numbers, sales = shops()
    expected = LinearRegression().fit(numbers, sales).predict(numbers)
    columns["day"] = [["Mon", "Tue", "Wed"].index(day) for day in columns["day"]]
    fitted = icalib.RegressionPCA(ridge=0).fit(declare(columns), sales)
    assert fitted.model_.names[1:4] == ["day=0", "day=1", "day=2"]
    assert_allclose(fitted.predict(declare(columns)), expected)
    assert_allclose(fitted.predict(pd.DataFrame(columns).astype({"day": float})), expected)
    with warnings.catch_warnings(action="ignore"), pytest.raises(ValueError, match="be a frame"):
        fitted.predict(np.zeros((3, 5)))


@pytest.mark.parametrize("convert", [str, Decimal])
def test_numbers_that_are_held_as_text_or_decimals_stay_numbers(frame, convert):
    columns, _, sales = shops()
    expected = icalib.RegressionPCA().fit(frame(columns), sales).coef_
    columns["staff"] = list(map(convert, columns["staff"]))
    assert_allclose(icalib.RegressionPCA().fit(frame(columns), sales).coef_, expected)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (lambda row: datetime.date(2024, 1, 1 + row % 3), r"not numbers: \['other'\]"),
        (lambda row: datetime.datetime(2024, 1, 1 + row % 3), r"not numbers: \['other'\]"),
        (lambda row: [row, 1], r"not numbers: \['other'\]"),
        (lambda row: f"shop {row}", "'other' of X has 200 different labels"),
        (lambda row: "n/a" if row == 9 else str(row % 4), "'other' of X mixes .* 'n/a'"),
    ],
    ids=["dates", "times", "lists", "keys", "mixed"],
)
def test_a_column_that_cannot_be_a_variable_is_named(frame, cell, message):
    columns, _, sales = shops(200)
    with pytest.raises(ValueError, match=message):
        icalib.RegressionPCA().fit(frame(columns | {"other": list(map(cell, range(200)))}), sales)


@pytest.mark.parametrize(
    "series", [pd.Series, pl.Series, lambda values: pa.chunked_array([values])]
)
def test_criteria_may_have_categories_and_gaps(series):
    columns, numbers, sales = shops()
    X, offer = np.column_stack([numbers[:, :5], sales]), columns["offer"]
    fitted = icalib.RegressionPCA(ridge=0).fit(X, series(offer))
    expected = LinearRegression().fit(X, numbers[:, 5])
    assert_allclose(fitted.predict(X), expected.predict(X))
    assert fitted.score(X, series(offer)) == pytest.approx(expected.score(X, numbers[:, 5]))
    with pytest.raises(ValueError, match=r"y\[1, 0\] is NaN"):
        fitted.fit(X, series([0.5, None, *sales[2:].tolist()]))


def test_errors_name_the_criterion_and_reach_icalib_fit(frame):
    X, y, _ = regimes()
    y[4, 1] = np.inf
    with pytest.raises(ValueError, match=r"y\[4, 1\].*\(column 'south'\)"):
        icalib.fit("rpca", X, frame({"north": y[:, 0].tolist(), "south": y[:, 1].tolist()}))
    with pytest.raises(ValueError, match=r"not numbers: \['day', 'offer'\]"):
        icalib.fit("whiten", frame(shops()[0]))


@pytest.mark.parametrize(
    "labels",
    [range(2020, 2024), pd.Index(list(np.array(list("abcd"))), dtype=object)],
    ids=["years", "numpy-strings"],
)
def test_swapped_labels_are_refused_whatever_their_type(labels):
    X = pd.DataFrame(mixture()[0], columns=labels)
    ica = icalib.FastICA()
    with warnings.catch_warnings(action="error"):
        assert_array_equal(ica.fit_transform(X), ica.transform(X))
    with warnings.catch_warnings(action="ignore"), pytest.raises(ValueError, match="the fit had"):
        ica.transform(X[X.columns[::-1]])


def test_frames_with_other_columns_are_refused():
    X, y, _ = regimes()
    X, y = pd.DataFrame(X, columns=list("abcd")), pd.DataFrame(y, columns=["north", "south"])
    ica = icalib.LocalICA().fit(X, y)
    assert ica.model_.names == [*"abcd", "north", "south"]
    for method in (ica.transform, ica.predict, ica.memberships, ica.correlations):
        with pytest.raises(ValueError, match="same order"):
            method(X[list("badc")])
    with pytest.raises(ValueError, match="unseen at fit time:\n- e"):
        ica.remove_components(X.rename(columns={"a": "e"}), 0, cluster=0)
    for method in (ica.memberships, ica.score, ica.correlations):
        with pytest.raises(ValueError, match="but the fit had"):
            method(X, y[["south", "north"]])
