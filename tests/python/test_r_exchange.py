"""Model files between the R package, Python and the command. ./run test installs the package."""

import io
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import icalib

pytestmark = pytest.mark.skipif(
    not (shutil.which("Rscript") and "R_LIBS" in os.environ and "ICA_BUILD_DIR" in os.environ),
    reason="needs the R package in R_LIBS, and the command",
)

VARIABLES, CRITERIA = ["day", "town", "temp"], ["sales", "visits"]


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Also in shops.csv, in the working folder."""
    monkeypatch.chdir(tmp_path)
    random, rows = np.random.default_rng(0), 500
    table = pd.DataFrame(
        {
            "day": random.integers(3, size=rows),
            "town": random.choice(['K\u00f6ln "Nord"', "l'Aquila\\"], rows),
            "temp": random.uniform(0, 30, rows),
        }
    )
    table["sales"] = abs(table.temp - 12) + table.day + random.laplace(0, 0.2, rows)
    table["visits"] = table.temp + 5 * (table.town < "l") + random.laplace(0, 0.2, rows)
    table.to_csv("shops.csv", index=False)
    return table


def in_r(code):
    start = 'library(icalib); set.seed(1); shops <- read.csv("shops.csv", encoding = "UTF-8")'
    return subprocess.check_output(["Rscript", "-e", start, "-e", code], text=True)


def command(*arguments):
    program = Path(os.environ["ICA_BUILD_DIR"], "cli", "ica")
    return subprocess.check_output([program, *arguments], text=True)


def predictions(text):
    return pd.read_csv(io.StringIO(text)).iloc[:, -len(CRITERIA) :].to_numpy()


def predictions_in_r(model):
    return predictions(in_r(f"write.csv(predict({model}, shops))"))


@pytest.mark.usefixtures("table")
def test_the_package_has_the_version_of_the_library():
    assert in_r('cat(format(packageVersion("icalib")))') == icalib.__version__


def test_python_and_the_command_apply_a_model_from_r_to_its_labels(table):
    fit = "local_ica(cbind(sales, visits) ~ factor(day) + town + temp, shops)"
    expected = predictions_in_r(f'write_ica({fit}, "r.ica")')
    assert_allclose(icalib.load("r.ica").predict(table[VARIABLES]), expected, atol=1e-9)
    applied = command("apply", "r.ica", "shops.csv", "--predict")
    assert_allclose(predictions(applied), expected, atol=1e-6)


def test_r_applies_a_model_from_python_to_its_labels(table):
    X = table[VARIABLES].astype({"day": "category"})
    fit = icalib.LocalRegressionPCA(random_state=0).fit(X, table[CRITERIA])
    fit.save("python.ica")
    assert_allclose(predictions_in_r('read_ica("python.ica")'), fit.predict(X), atol=1e-9)


@pytest.mark.usefixtures("table")
def test_r_applies_a_model_from_the_command_to_its_labels():
    flags = ["--criteria=sales,visits", "--categorical=day", "--clusters=2"]
    command("fit", "shops.csv", *flags, "-o", "command.ica")
    expected = predictions(command("apply", "command.ica", "shops.csv", "--predict"))
    assert_allclose(predictions_in_r('read_ica("command.ica")'), expected, atol=1e-6)
