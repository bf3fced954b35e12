"""Whitening and transforming, and what each interface adds."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Table, state_target, timed
from inputs import planted
from sklearn.decomposition import PCA, FastICA

import icalib


def whiten_and_apply(setting):
    table = Table("Whitening and transform", "Work", "libica", "scikit-learn", "Ratio")
    for rows, columns, kind in (
        (1_000_000, 8, np.float64),
        (250_000, 64, np.float64),
        (250_000, 64, np.float32),
        (100_000, 256, np.float64),
    ):
        x = planted(rows, columns).astype(kind)
        shape = f"{rows:,} x {columns}, {kind.__name__}"
        ours, theirs = icalib.Whitening(n_jobs=setting.threads), PCA(whiten=True)
        times = [timed(lambda fit=fit, x=x: fit.fit(x))[0] for fit in (ours, theirs)]
        table.race(f"whiten {shape}", *times)
        ours = icalib.FastICA(random_state=0, max_iter=2, n_jobs=setting.threads)
        theirs = FastICA(max_iter=2)
        fits = [fit.fit(x[:5000]) for fit in (ours, theirs)]
        table.race(f"transform {shape}", *[timed(lambda f=f, x=x: f.transform(x))[0] for f in fits])
    state_target("2x")

    table = Table("One row from C", "Variables", "libica", "Plain loop", "Ratio")
    for size in (2, 4, 8, 32, 64):
        times = setting.measure("one_row", size)
        table.race(size, times["library"], times["loop"])
    state_target("0.5x")


def interfaces(setting):
    table = Table("Interfaces", "Work", "Time", "Beside", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        x, path = planted(1_000_000, 16), Path(folder, "rows")
        wide = planted(400_000, 48)
        wide.tofile(path)
        in_c = setting.measure("fit_file", setting.threads, wide.shape[1], 0, -1, path)["seconds"]
        in_python = timed(
            lambda: icalib.FastICA(random_state=0, n_jobs=setting.threads).fit(wide), 2
        )[0]
        table.race("Python beside C, fit of 400,000 x 48", in_python, in_c)

        path = path.with_suffix(".csv")
        header = ",".join(f"x{i}" for i in range(x.shape[1]))
        np.savetxt(path, x, fmt="%.6g", delimiter=",", header=header, comments="")

        def command(*flags):
            line = [
                setting.build / "cli" / "ica",
                "fit",
                path,
                f"--threads={setting.threads}",
                *flags,
            ]
            return timed(lambda: subprocess.run(line, check=True, capture_output=True), 3)[0]

        theirs = timed(lambda: pd.read_csv(path), 3)[0]
        table.race("command beside pandas, reading 1,000,000 x 16", command("--dry-run"), theirs)
        theirs = timed(lambda: FastICA(random_state=0).fit(pd.read_csv(path)), 3)[0]
        table.race("command beside pandas + scikit-learn, fitting it", command(), theirs)
    state_target("0.95x for Python, and 1x for reading")
