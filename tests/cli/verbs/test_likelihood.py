"""ica fit --rotation amica, and the scores that ica apply writes."""

import numpy as np
import pandas as pd
import pytest
from driver import USAGE, refusal, run, table

import icalib


def test_the_report_and_the_rows_have_one_likelihood(sources):
    report = run("fit mixed.csv --rotation amica -o m.ica").stdout
    rows = table("apply m.ica mixed.csv --log-likelihood").log_likelihood
    assert len(rows) == len(sources)
    assert float(report.split("Likelihood")[1].split(",")[0]) == pytest.approx(
        rows.mean() / 3, abs=2e-5
    )
    run("fit mixed.csv -o m.ica")
    assert "--rotation amica" in refusal("apply m.ica mixed.csv --log-likelihood", USAGE)


def test_clusters_are_amicas_own_and_each_has_its_information_reduction(sources):
    x = pd.read_csv("mixed.csv")
    x.iloc[:1000] = sources[:1000] @ np.array([[3, 0, 1], [1, -3, 0], [0, 2, 3]])
    x.to_csv("switching.csv", index=False)
    run("fit switching.csv --rotation amica --clusters 2 -o m.ica")
    model = icalib.Model.load("m.ica")
    assert model.stages == ("whiten", "amica")
    assert table("apply m.ica switching.csv --memberships").cluster2[:1000].mean() > 0.7
    expected = [model.mutual_information_reduction(x, cluster=cluster) for cluster in (0, 1)]
    found = table("apply m.ica switching.csv --information-reduction")
    np.testing.assert_allclose(found, [expected], rtol=1e-6)
