"""The manual's examples run. Those fenced as py need the reader's own data, and are left out."""

import re
from pathlib import Path

import numpy as np


def run_page(path):
    page = (Path(__file__).parents[2] / path).read_text()
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    return names


def test_the_python_page_runs_from_top_to_bottom():
    names = run_page("docs/python.md")
    assert names["ica"].stability_.min() > 0.99
    assert names["local"].r2_.min() > 0.9
    assert names["model"].stages == ("local_rpca", "infomax")
    assert names["regression"].model_.names == ["rain", "day=Mon", "day=Tue", "day=Wed", "y0"]
    assert names["refined"].stages == ("imported", "infomax")


def test_the_readme_separates_its_mixture():
    names = run_page("README.md")
    planted = np.random.default_rng(0).laplace(size=(10_000, 2))
    correlations = np.corrcoef(planted.T, names["sources"].T)[:2, 2:]
    assert np.abs(correlations).max(axis=1).min() > 0.999
