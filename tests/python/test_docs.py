"""The manual's examples run. Those fenced as py need the reader's own data, and are left out."""

import re
from pathlib import Path


def test_the_python_page_runs_from_top_to_bottom():
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["ica"].stability_.min() > 0.99
    assert names["local"].r2_.min() > 0.9
    assert names["model"].stages == ("local_rpca", "infomax")
