"""Consensus and restarts, whose runs go side by side; and SOBI and JADE beside R's JADE package."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Table, duration, state_target, timed
from inputs import planted, read_edf, read_fdt
from joblib import Parallel, delayed
from scipy.signal import lfilter
from sklearn.decomposition import FastICA

import icalib

RUNS = 100
# Of those, scikit-learn does this many, and its time is scaled up.
PEER_RUNS = 20

R_SCRIPT = """
arguments <- commandArgs(TRUE)
x <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8),
            ncol = as.integer(arguments[2]), byrow = TRUE)
method <- getExportedValue("JADE", arguments[3])
best <- Inf
spent <- 0
while (spent < 0.6) {
    start <- Sys.time()
    fit <- method(x, maxiter = 10000)
    seconds <- as.numeric(Sys.time() - start, units = "secs")
    best <- min(best, seconds)
    spent <- spent + seconds
}
cat(format(c(best, t(fit$W)), digits = 17))
"""


def best_matches(wanted, found):
    """For each column of `wanted`, its largest absolute correlation with a column of `found`."""
    count = wanted.shape[1]
    return np.abs(np.corrcoef(wanted.T, found.T)[:count, count:]).max(axis=1)


def one_peer_run(x, seed):
    return FastICA(50, tol=1e-7, max_iter=10_000, random_state=seed).fit(x).n_iter_


def gene_modules(setting):
    if not setting.data:
        return
    x, modules = (
        pd.read_csv(setting.data / f"staph_{name}.csv", index_col=0).to_numpy()
        for name in ("expression", "modules")
    )
    model = icalib.ConsensusICA(50, n_init=RUNS, random_state=0, n_jobs=setting.threads)
    ours, _ = timed(lambda: model.fit(x), budget=2)
    with Parallel(setting.threads) as pool:
        pool(delayed(one_peer_run)(x[:200, :60], 0) for _ in range(2 * setting.threads))
        theirs, _ = timed(lambda: pool(delayed(one_peer_run)(x, i) for i in range(PEER_RUNS)))
    table = Table(
        f"Consensus of {RUNS} runs at 50 components",
        *("Input", "libica", "scikit-learn", "Ratio", "Components", "Published modules found"),
    )
    found = (best_matches(modules, model.transform(x)) > 0.7).sum()
    table.race(
        "genes {:,} x {}".format(*x.shape),
        *(ours, theirs * RUNS / PEER_RUNS, model.n_components_, f"{found} of {modules.shape[1]}"),
    )
    state_target("50x, and 27 of the 29 modules")


def restarts(setting):
    table = Table(
        "100 starts", "Input", "Method", "1 thread", f"{setting.threads} threads", "Ratio"
    )
    for shape in ((500, 4), (2000, 8), (2000, 20), (3000, 50)):
        x = planted(*shape)
        for kind in (icalib.FastICA, icalib.Infomax):
            (alone, one), (together, other) = (
                timed(partial(kind(n_init=RUNS, random_state=0, n_jobs=threads).fit, x))
                for threads in (1, setting.threads)
            )
            assert np.array_equal(one.components_, other.components_)
            cells = duration(alone), duration(together), table.ratio(alone, together)
            table.row("planted {:,} x {}".format(*shape), kind.__name__, *cells)
    table.summarize()
    state_target("1.8x on two threads")


def in_r(x, method):
    """The time that R's package takes, and its unmixing matrix."""
    with tempfile.TemporaryDirectory() as folder:
        rows, script = Path(folder, "rows"), Path(folder, "fit.R")
        x.tofile(rows)
        script.write_text(R_SCRIPT)
        command = ["Rscript", script, rows, str(x.shape[1]), method]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    seconds, *unmixing = map(float, printed.split())
    return seconds, np.reshape(unmixing, (x.shape[1], -1))


def autoregressive(rows, count):
    """Laplace noise through filters that differ, so that both methods can separate it."""
    random = np.random.default_rng(0)
    poles = np.linspace(-0.7, 0.7, count)
    sources = np.column_stack(
        [lfilter([1], [1, -pole], random.laplace(size=rows)) for pole in poles]
    )
    return sources @ random.normal(size=(count, count))


def joint_inputs(setting):
    for shape in ((5000, 4), (100_000, 8), (20_000, 16)):
        yield "filtered {:,} x {}".format(*shape), autoregressive(*shape)
    if setting.data:
        yield "ECG 2,500 x 8", np.loadtxt(setting.data / "foetal_ecg.dat")[:, 1:].copy()
        yield "EEG 30,504 x 32", read_fdt(setting.data / "eeglab_data.fdt")
        yield "EEG 20,000 x 64", read_edf(setting.data / "S001R03.edf")


def joint(setting):
    check = ["Rscript", "-e", "library(JADE)"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        print("\nSOBI and JADE are left out: they need Rscript, with the package JADE.")
        return
    for kind in (icalib.SOBI, icalib.JADE):
        table = Table(kind.__name__, "Input", "libica", "R", "Ratio", "Least correlation with R's")
        for name, x in joint_inputs(setting):
            # R's JADE takes minutes on 64 columns.
            if setting.inputs not in name or (kind is icalib.JADE and x.shape[1] > 32):
                continue
            estimator = kind(n_jobs=setting.threads, options={"outliers": "keep"})
            ours, model = timed(partial(estimator.fit, x))
            theirs, unmixing = in_r(x, kind.__name__)
            agreement = best_matches(x @ unmixing.T, model.transform(x)).min()
            table.race(name, ours, theirs, f"{agreement:.7f}")
        table.summarize()
    state_target("10x each")
