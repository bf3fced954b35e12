"""The R package, beside R's own fastICA and e1071, and beside C. r_package.R does the timing."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from accuracy import TOLERANCE
from harness import Table, duration, state_target
from inputs import headline_inputs, planted, regimes

# Past this, the search for the iterations that R's fastICA needs takes minutes.
MOST_COLUMNS = 64


@contextmanager
def stored(x):
    with tempfile.NamedTemporaryFile() as file:
        x.tofile(file.name)
        yield file.name


def in_r(setting, job, x, parameter):
    """The numbers that one of the script's jobs prints."""
    script = Path(__file__).with_suffix(".R")
    environment = os.environ | {"OPENBLAS_NUM_THREADS": str(setting.threads)}
    with stored(x) as path:
        line = ["Rscript", script, job, path, *map(str, (*x.shape, setting.threads, parameter))]
        return map(float, subprocess.check_output(line, env=environment).split())


def beside_fastica(setting):
    columns = ["icalib::fastICA", "fastICA, C method", "Ratio", "ica_fit", "Ratio"]
    table = Table("R: Fast ICA to a residual of 1e-4", "Input", *columns, "Residual, ours / theirs")
    for name, x in headline_inputs(setting):
        if x.shape[1] <= MOST_COLUMNS:
            ours, fit, theirs, own, peer = in_r(setting, "fastica", x, TOLERANCE)
            more = duration(fit), f"{theirs / fit:.1f}x", f"{own:.0e} / {peer:.0e}"
            table.race(name, ours, theirs, *more, stopped=peer > TOLERANCE)
    table.summarize()
    state_target("30x")


def beside_cmeans_and_c(setting):
    table = Table("R: other work", "Work", "icalib", "Beside", "Ratio")
    x = regimes(100_000, 16, 8, 4, 1)[0]
    ours, theirs, share, our_step, their_step = in_r(setting, "cmeans", x, 8)
    table.race(f"fuzzy c-means beside e1071, to {share:.1%} of its objective", ours, theirs)
    table.race("the same, one iteration", our_step, their_step)

    x = planted(400_000, 48)
    with stored(x) as path:
        in_c = setting.measure("fit_file", setting.threads, x.shape[1], 0, -1, path)["seconds"]
    whole, in_library = in_r(setting, "binding", x, 0)
    table.race("ica_fit beside C, 400,000 x 48", whole, in_c)
    table.row("of that, in R's own code", duration(whole - in_library), "-", "-")
    state_target("0.95x beside C")
