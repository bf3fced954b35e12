"""pip install outside the checkout. These compile the library, so they run only with -m install."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.install

# Fits between calls to NumPy's own BLAS, then lists the libraries in the process.
MAIN_JOB = """
import numpy as np
import icalib

rng = np.random.default_rng(0)
sources = rng.laplace(size=(50_000, 40))
X = sources @ rng.normal(size=(40, 40))
icalib.FastICA().fit(X).save("model.ica")
found = icalib.load("model.ica").transform(X)
assert np.abs(np.corrcoef(sources.T, found.T)[:40, 40:]).max(axis=1).min() > 0.99
print(open("/proc/self/maps").read())
"""


def libraries_after_installing(requirement, folder):
    environment = {name: value for name, value in os.environ.items() if name != "ICALIB_LIBRARY"}
    python = folder / "venv/bin/python"
    subprocess.check_call([sys.executable, "-m", "venv", folder / "venv"])
    subprocess.check_call([python, "-m", "pip", "install", "-q", requirement], cwd=folder)
    maps = subprocess.check_output([python, "-I", "-c", MAIN_JOB], cwd=folder, env=environment)
    return {Path(word) for word in maps.decode().split() if word.startswith("/")}


def test_a_repaired_wheel_needs_no_system_blas(tmp_path):
    tool = [sys.executable, "-m"]
    subprocess.check_call([*tool, "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT])
    (built,) = tmp_path.glob("*.whl")
    subprocess.check_call([*tool, "auditwheel", "repair", "-w", tmp_path / "repaired", built])
    (repaired,) = tmp_path.glob("repaired/*manylinux*.whl")
    libraries = libraries_after_installing(repaired, tmp_path)
    algebra = [path for path in libraries if "blas" in path.name or "liblapack" in path.name]
    assert {"icalib.libs", "numpy.libs"} <= {path.parent.name for path in algebra}
    assert all(path.is_relative_to(tmp_path) for path in algebra)


def test_a_git_url_builds_and_installs(tmp_path):
    libraries = libraries_after_installing(f"git+{ROOT.as_uri()}", tmp_path)
    (library,) = (path for path in libraries if path.name == "libica.so")
    assert library.is_relative_to(tmp_path)
