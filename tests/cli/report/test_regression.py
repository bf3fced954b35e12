"""What the report says of regressions: the choice of clusters, slopes and held-out scores."""

import re

import numpy as np
import pytest
from driver import DATA, MARCH, ROOT, refusal, report_row, run, table

import icalib


def scores(report, label):
    return [float(x) for x in re.search(rf"{label}: A (\S+), B (\S+)", report).groups()]


def test_the_choice_has_its_table_and_each_cluster_its_profile(months):
    report = run(f"{MARCH} --clusters choose -o m.ica").stdout
    assert run("show m.ica").stdout == report
    assert max(map(len, report.splitlines())) <= 80
    tried = re.findall(r"^ +(\d) ([ *]) +(\S+)", report.split("Choice of")[1], re.MULTILINE)
    assert [mark for _, mark, _ in tried] == [" ", "*", " ", " "]
    evidence = icalib.load("m.ica").candidates_[:, 1]
    np.testing.assert_allclose([float(row[2]) for row in tried], evidence - evidence[0], atol=0.051)
    assert re.search(r"cluster 2  29% of the rows: day=[56] \+1.0, day=[56] \+1.0", report)


def test_slopes_and_intercepts_are_in_the_columns_units_and_give_the_predictions(months):
    slopes = run(f"{MARCH} --clusters 2 -o m.ica").stdout.split("Slopes")[1]
    np.testing.assert_allclose(report_row(slopes, "price"), [-20, 20, 0, 0], atol=1)
    np.testing.assert_allclose(report_row(slopes, "heat"), [0, 0, 3, -3], atol=0.15)
    np.testing.assert_allclose(report_row(slopes, "noise, in sample"), [5, 5, 3, 3], rtol=0.15)
    sunday = months[0].loc[6]
    terms = {"intercept": 1, "day=6": 1, "price": sunday.price, "heat": sunday.heat}
    line = sum(value * report_row(slopes, label) for label, value in terms.items())
    predicted = table("apply m.ica march.csv --predict --cluster 2").loc[6]
    np.testing.assert_allclose(line[[1, 3]], predicted, rtol=2e-3)


def test_scores_are_held_out_by_default_and_labelled(months):
    report = run(f"{MARCH} --clusters 2 -o m.ica").stdout
    errors = table("apply m.ica april.csv --predict") - months[1][["A", "B"]]
    on_new_rows = 1 - (errors**2).mean() / months[1][["A", "B"]].var()
    assert scores(report, "held out") == pytest.approx(list(on_new_rows), abs=0.02)
    assert max(scores(report, "held out, one regression")) < 0.3
    assert np.greater(scores(report, "in sample"), scores(report, "held out")).all()
    assert "not cross-validated" not in report


def test_the_report_says_when_folds_were_not_run(months):
    months[0][:4].to_csv("few.csv", index=False)
    wide = np.random.default_rng(0).normal(size=(12, 600))
    np.savetxt("wide.csv", wide, delimiter=",")
    few = "fit few.csv --columns price,heat --criteria A,B"
    for line in [f"{MARCH} --folds 0", few, "fit wide.csv --header 0 --criteria 1 --rotation none"]:
        report = run(line).stdout
        assert "not cross-validated; --folds 5" in report
        assert "held out" not in report
    assert "too few for 5 folds" in refusal(f"{few} --folds 5", DATA)


def test_advice_names_the_commands_flags(months):
    months[0][months[0].day < 5].to_csv("weekdays.csv", index=False)
    line = "fit weekdays.csv --criteria A,B --categorical day"
    assert "let --clusters=choose decide" in " ".join(run(f"{line} --clusters 2").stdout.split())
    assert "No warnings." in run(f"{line} --clusters=choose").stdout


def test_a_model_of_the_first_release_shows_its_slopes():
    path = ROOT / "tests/python/released/1.0.0/regression_pca.ica"
    slopes = run(f"show {path.name}", cwd=path.parent).stdout.split("Slopes")[1]
    np.testing.assert_allclose(report_row(slopes, "c"), icalib.load(path).coef_[:, 2], rtol=1e-3)
