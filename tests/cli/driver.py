"""Runs the program that ./run builds, or $ICA_COMMAND, and reads what it writes."""

import io
import os
import re
import subprocess
import wave
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[2]
ICA = os.path.abspath(os.environ.get("ICA_COMMAND", ROOT / "build/release/cli/ica"))
USAGE, DATA, FILE = 2, 3, 4
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
MIXING = np.array([[1, 0.6, 0.3], [0.5, 1, -0.4], [-0.2, 0.7, 1]])
SHOPS = "fit shops.csv --criteria A,B --ignore date"
MARCH = "fit march.csv --criteria A,B --categorical day"
ENDLESS = "fit mixed.csv --algorithm symmetric --tol 0 --max-iter 1000000000 -o m.ica"


def run(line, status=0, **options):
    done = subprocess.run([ICA, *line.split()], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done


def refusal(line, status):
    done = run(line, status)
    assert done.stdout == ""
    return done.stderr


def table(line):
    return pd.read_csv(io.StringIO(run(line).stdout))


def report_row(report, label):
    cells = re.search(rf"^{label} +(.*)$", report, re.MULTILINE)[1].split()
    return np.array([np.nan if cell == "—" else float(cell) for cell in cells])


def correlations(a, b):
    return np.corrcoef(np.transpose(a), np.transpose(b))[: a.shape[1], a.shape[1] :]


def write_wav(path, samples):
    with wave.open(path, "wb") as file:
        file.setparams((samples.shape[1], 2, 8000, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


def read_wav(path):
    with wave.open(path) as file:
        assert file.getframerate() == 8000
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
        return samples.reshape(-1, file.getnchannels()).astype(float)
