"""Models that released commands saved keep their reports and their answers."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import run

HERE = Path(__file__).parent
ANSWERS = [
    pytest.param(index.parent, *line.split(": "), id=f"{index.parent.name}-{line.split(':')[0]}")
    for index in sorted(HERE.glob("*/answers.txt"))
    for line in index.read_text().splitlines()
]


@pytest.mark.parametrize(("folder", "answer", "line"), ANSWERS)
def test_a_released_model_gives_the_answers_that_it_gave(folder, answer, line):
    found = pd.read_csv(io.StringIO(run(line, cwd=folder).stdout))
    expected = pd.read_csv(folder / answer)
    assert list(found) == list(expected)
    # Another instruction set sums in another order.
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize(
    "saved", sorted(HERE.glob("*/*.report")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_a_released_model_keeps_every_figure_of_its_report(saved):
    shown = run(f"show {saved.stem}.ica", cwd=saved.parent).stdout.splitlines()
    report = saved.read_text().split("\nWarnings\n")[0]
    relabelled = re.sub(r"R squared  (.*) \(from the .*", rf"{'':11}in sample: \1", report)
    figures = relabelled.splitlines()
    assert [line for line in figures if line not in shown] == []
