"""ica show: what made a model, and its arrays."""

import io
import re

import numpy as np
from driver import ROOT, SHOPS, USAGE, refusal, run, table

import icalib


def array(line):
    return np.loadtxt(io.StringIO(run(f"show m.ica --array {line}").stdout), delimiter=",")


def test_the_report_has_the_kind_the_release_and_the_options_that_were_changed(shops):
    report = " ".join(run(f"{SHOPS} --contrast exp --seed -3 --restarts 1 -o m.ica").stdout.split())
    assert f"kind: regression; made by release {icalib.__version__}" in report
    assert sorted(re.findall(r"--\S+=\S+", report)) == ["--contrast=exp", "--folds=5", "--seed=-3"]
    assert re.search(r"^fastica +--algorithm auto$", run("show m.ica --options").stdout, re.M)


def test_a_model_of_the_first_release_says_so():
    report = run("show residual.ica", cwd=ROOT / "tests/cli/released/1.0.0").stdout
    assert "kind: residual; made by release 1.0.0" in report
    assert "Options" not in report


def test_arrays_give_the_components_that_apply_writes(shops):
    run("fit shops.csv --columns heat,rain,A,B --clusters 2 -o m.ica")
    assert "--cluster" in refusal("show m.ica --array unmixing", USAGE)
    centred = shops[["heat", "rain", "A", "B"]].to_numpy() - array("center --cluster 2")
    expected = table("apply m.ica shops.csv --cluster 2")
    np.testing.assert_allclose(centred @ array("unmixing --cluster 2").T, expected, atol=1e-9)
    assert array("rows") == len(shops)
