"""Local regression by likelihood: its speed, its held-out scores, and how well its seeds agree."""

import subprocess
import tempfile
import time
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
from clustering import add_row, load_baseline
from harness import Table, state_target, timed
from inputs import regimes
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score

import icalib

SEEDS = range(4)


def real_tables(folder):
    if not folder:
        return {}

    def table(frame, variables, categories, criteria):
        x = pd.get_dummies(frame[variables + categories], columns=categories, dtype=float)
        return x.to_numpy(float), frame[criteria].to_numpy(float)

    day, hour, meat = (pd.read_csv(folder / f"{name}.csv") for name in ("day", "hour", "tecator"))
    riders, weather = ["casual", "registered"], ["holiday", "temp", "hum", "windspeed"]
    rest = [*weather, "yr", "mnth", "workingday", "atemp"]
    return {
        "bike rentals by day": table(day, weather, ["weekday"], riders),
        "the same, all columns": table(day, rest, ["weekday", "season", "weathersit"], riders),
        "by hour, every 7th row": table(hour[::7], [*rest, "hr"], ["weathersit"], riders),
        "tecator": table(meat, list(meat.columns[:-3]), [], list(meat.columns[-3:])),
    }


def fit(setting, x, y, clusters, **options):
    return icalib.fit("local_rpca", x, y, clusters=clusters, threads=setting.threads, **options)


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def flexmix_seconds(x, y, clusters):
    """Of one start, with a multinomial gate."""
    with tempfile.NamedTemporaryFile(suffix=".txt") as file:
        np.savetxt(file.name, np.c_[zscore(y), zscore(x)])
        script = Path(__file__).with_name("flexmix.R")
        command = ["Rscript", script, file.name, str(y.shape[1]), str(clusters)]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def speed(setting):
    table = Table("Local regression: a whole fit", "Input", "libica", "Peer", "Ratio")
    numpy = load_baseline(setting, "regimes.py")
    day = real_tables(setting.data).get("bike rentals by day")
    inputs = [(*day, clusters, SEEDS) for clusters in (2, 3, 4) if day]
    for x, y, clusters, seeds in [*inputs, (*regimes(500_000, 8, 3, 2, 2), 3, [0])]:
        name = f"{len(x):,} x {x.shape[1]}, {clusters} clusters"
        ours, theirs = [], []
        for seed in seeds:
            random = np.random.default_rng(seed)
            ours.append(timed(partial(fit, setting, x, y, clusters, seed=seed), 0.1)[0])
            if numpy:
                theirs.append(seconds(partial(numpy.fit, zscore(x), zscore(y), clusters, random)))
        add_row(table, f"{name}, NumPy", geometric_mean(ours), numpy and geometric_mean(theirs))
        if len(x) < 1000 and clusters == 3:
            # flexmix needs columns of full rank, so one weekday is left out.
            add_row(
                table, f"{name}, flexmix", geometric_mean(ours), flexmix_seconds(x[:, :-1], y, 3)
            )
    state_target("30x NumPy")


def agreement(partitions):
    return np.mean([adjusted_rand_score(*pair) for pair in combinations(partitions, 2)])


def compare_seeds(setting, numpy, x, y, clusters):
    """Each side's agreement, and how much more evidence ours has than a run from NumPy's end."""
    ours = [fit(setting, x, y, clusters, seed=seed) for seed in SEEDS]
    cells = [f"{agreement([model.memberships(x, y).argmax(1) for model in ours]):.2f}"]
    if not numpy:
        return [*cells, "-", "-"]
    ends = [numpy.fit(zscore(x), zscore(y), clusters, np.random.default_rng(s)).U for s in SEEDS]
    theirs = [fit(setting, x, y, clusters, initial_memberships=end) for end in ends]
    gain = np.mean([a["evidence"] - b["evidence"] for a, b in zip(ours, theirs, strict=True)])
    return [*cells, f"{agreement([end.argmax(1) for end in ends]):.2f}", f"{gain:+.0f}"]


def quality(setting):
    columns = ("Held-out R²", "One regression", "Agreement", "NumPy's", "Evidence gained")
    table = Table("Local regression: scores and seeds", "Table", "Clusters", *columns)
    numpy = load_baseline(setting, "regimes.py")
    for name, (x, y) in real_tables(setting.data).items():
        for clusters in (2, 3, 4) if name != "tecator" else (2,):
            scored = fit(setting, x, y, clusters, folds=5)
            scores = [f"{scored[key].mean():.3f}" for key in ("held_out_r2", "global_held_out_r2")]
            table.row(name, clusters, *scores, *compare_seeds(setting, numpy, x, y, clusters))
