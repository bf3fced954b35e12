"""The example in Rust, and model files swapped with C, on the library that icalib loaded."""

import os
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import icalib
from generated import planes

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path):
    """Runs a command in a folder that holds the examples and the library."""
    shutil.copytree(ROOT / "examples/ffi", tmp_path, dirs_exist_ok=True)
    for name in ("libica.so", "libica.so.1"):
        (tmp_path / name).symlink_to(icalib._abi.lib._name)
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}

    def output(*command, **arguments):
        return subprocess.check_output(command, cwd=tmp_path, env=environment, **arguments).decode()

    return output


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs Rust")
def test_rust_separates_its_rows(run):
    run("rustc", "--edition", "2021", "-D", "warnings", "-L", ".", "separate.rs")
    *correlations, refusal = run("./separate").splitlines()
    assert [float(line.split()[1]) > 0.99 for line in correlations] == [True] * 3
    assert "x[1, 2] is NaN" in refusal


def test_c_rotates_a_model_from_python_and_python_opens_the_result(run, tmp_path):
    X = pd.DataFrame(planes()[0], columns=list("abcde"))
    icalib.FuzzyCVarieties(3, random_state=0).fit(X).save(tmp_path / "python.ica")
    run("cc", "-I", ROOT / "include", ROOT / "tests/python/exchange.c", "-L.", "-lica")
    assert run("./a.out", "python.ica", "c.ica", input=X.to_numpy().tobytes()) == "e"
    loaded = icalib.load(tmp_path / "c.ica")
    assert type(loaded) is icalib.LocalICA
    assert_array_equal(loaded.transform(X), icalib.LocalICA(3, random_state=0).fit(X).transform(X))
