"""ica apply: each task, and how it finds a model's columns."""

import numpy as np
import pandas as pd
import pytest
from driver import DATA, SHOPS, correlations, refusal, report_row, run, table

import icalib


def test_predictions_are_least_squares_and_need_no_criteria(shops):
    report = run(f"{SHOPS} --ridge 0 -o m.ica").stdout
    shops.assign(A="", B="?").to_csv("future.csv", index=False)
    x = pd.get_dummies(shops[["day", "sale", "heat", "rain"]]).to_numpy(float)
    expected = x @ np.linalg.lstsq(x, shops[["A", "B"]], rcond=None)[0]
    predicted = table("apply m.ica future.csv --predict")
    np.testing.assert_allclose(predicted[["A", "B"]], expected, atol=1e-8)
    assert f"A {1 - np.var(shops.A - predicted.A) / np.var(shops.A):.3f}" in report


def test_apply_matches_columns_and_categories_by_name(shops):
    run(f"{SHOPS} --clusters 2 -o m.ica")
    other = shops.iloc[[5, 3], ::-1].rename(columns=lambda name: f" {name.upper()}")
    other[" DAY"] = other[" DAY"].str.lower()
    other.to_csv("other.csv", index=False, sep=";", decimal=",")
    for flags in ["", "--cluster 2", "--memberships", "--predict", "--remove 1 --cluster 2"]:
        expected = table(f"apply m.ica shops.csv {flags}").iloc[[5, 3]]
        np.testing.assert_allclose(table(f"apply m.ica other.csv {flags}"), expected, atol=1e-12)


def test_apply_names_an_unseen_category_and_an_absent_column(shops):
    run(f"{SHOPS} -o m.ica")
    shops.replace("Wed", "Wen").to_csv("unseen.csv", index=False)
    assert 'line 4, column "day": "Wen"' in refusal("apply m.ica unseen.csv", DATA)
    shops.drop(columns="rain").to_csv("absent.csv", index=False)
    assert 'no column "rain"' in refusal("apply m.ica absent.csv", DATA)


def test_columns_without_names_are_never_taken_from_the_wrong_place(sources):
    time = np.arange(len(sources))
    np.savetxt("timed.txt", np.c_[time, sources])
    np.savetxt("bare.txt", sources)
    run("fit timed.txt --ignore 1 -o timed.ica")
    run("fit bare.txt -o bare.ica")
    expected = run("apply bare.ica bare.txt").stdout
    assert "has 4 columns" in refusal("apply bare.ica timed.txt", DATA)
    for line in ["timed.ica timed.txt", "timed.ica bare.txt", "bare.ica timed.txt --ignore 1"]:
        assert run(f"apply {line}").stdout == expected


def test_remove_counts_components_as_the_report_does(sources):
    run("fit mixed.csv -o m.ica")
    found, cleaned = table("apply m.ica mixed.csv"), table("apply m.ica mixed.csv --remove 1,3")
    assert list(cleaned) == ["a", "b", "c"]
    np.testing.assert_allclose(abs(correlations(cleaned, found)), [[0, 1, 0]] * 3, atol=1e-6)


def test_dropped_rows_keep_their_place_in_the_output(shops):
    shops.loc[2, "heat"] = np.nan
    shops.to_csv("shops.csv", index=False)
    assert 'line 4, column "heat"' in refusal(SHOPS, DATA)
    assert "349 rows" in run(f"{SHOPS} --missing drop -o m.ica").stdout
    found = table("apply m.ica shops.csv --missing drop")
    assert len(found) == len(shops)
    assert np.flatnonzero(found.IC1.isna()).tolist() == [2]


@pytest.mark.parametrize("named", [False, True])
def test_a_model_from_python_can_be_shown_and_applied(sources, named):
    frame = pd.read_csv("mixed.csv")
    x = frame if named else frame.to_numpy()
    estimator = icalib.FastICA().fit(x)
    estimator.save("m.ica")
    (frame.iloc[:, ::-1] if named else frame).to_csv("new.csv", index=False)
    np.testing.assert_allclose(table("apply m.ica new.csv"), estimator.transform(x), atol=1e-12)
    shown = report_row(run("show m.ica").stdout, "b" if named else "x2")
    np.testing.assert_allclose(shown, estimator.mixing_[1], rtol=0.006)
    frame.assign(d=1).to_csv("wide.csv", index=False)
    run("apply m.ica wide.csv", 0 if named else DATA)
