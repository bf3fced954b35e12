"""The report that fit and show print."""

import re

import numpy as np
from driver import SHOPS, correlations, report_row, run, table


def test_the_report_has_the_figures_of_the_components(shops):
    report = run(f"{SHOPS} -o m.ica").stdout
    found = table("apply m.ica shops.csv").to_numpy()
    columns = {"heat": shops.heat, "day=Sun": shops.day == "Sun", "B": shops.B}
    for label, values in columns.items():
        expected = correlations(values.to_numpy(float)[:, None], found)[0]
        np.testing.assert_allclose(report_row(report, label), expected, atol=0.0051)
    np.testing.assert_allclose(report_row(report, "kurtosis"), (found**4).mean(0) - 3, atol=0.0051)
    assert report_row(report, "stability").min() > 0.9
    assert "best of 8 starts" in report


def test_a_variable_that_is_constant_in_a_cluster_has_dashes(shops):
    report = run(f"{SHOPS} --clusters 2 --objective paper").stdout
    assert "sizes 250.0 and 100.0" in report
    assert np.isnan(report_row(report, "day=Sun")).tolist() == [True, True, False, False]
    assert np.isnan(report_row(report, "day=Mon")).tolist() == [False, False, True, True]
    assert report_row(report.split("Means in each cluster")[1], "day=Sun").tolist() == [0, 0.5]


def test_warnings_name_the_components(sources):
    sources[:, :2] = np.random.default_rng(3).normal(size=(len(sources), 2))
    np.savetxt("gaussian.txt", sources * [1, 2, 9])
    assert "No warnings." in run("fit mixed.csv").stdout
    assert re.search(r"Warnings.*Gaussian.*IC2,\s+IC3", run("fit gaussian.txt").stdout, re.DOTALL)


def test_warnings_name_the_rows_and_columns_of_outliers(sources):
    sources[[4, 5, 6, 99], 1] = 5000
    np.savetxt("faulty.csv", sources, delimiter=",", header="a,b,c")
    report = " ".join(run("fit faulty.csv").stdout.split())
    assert "2996 rows, 3 variables; 4 more left out as outliers" in report
    assert "(data rows 5-7, 100) (in b)" in report
    sources[200:220:2, 1] = 5000
    np.savetxt("faulty.csv", sources, delimiter=",", header="a,b,c")
    assert "209, 211 and 4 more)" in " ".join(run("fit faulty.csv").stdout.split())
