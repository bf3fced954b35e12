"""Many columns: a few components of them, their memory, and how soon a cancel is heard."""

import signal
import time

import numpy as np
from harness import Table, duration, peak_megabytes, state_target, timed
from inputs import planted
from sklearn.decomposition import PCA, FastICA

import icalib

# Components, sources, rows and columns. Components past the sources are noise, which has no gap.
# None stands for a falling spectrum.
SHAPES = (
    (12, 12, 2_500, 4_000),
    (12, 6, 2_500, 4_000),
    (25, 25, 80_000, 300),
    (8, 8, 300, 40_000),
    (12, None, 2_500, 4_000),
    (30, None, 1_000, 12_000),
)


def falling_spectrum(rows, width):
    """Like images and genes: many sources, whose sizes fall as a power of their rank."""
    random = np.random.default_rng(0)
    sources = random.laplace(size=(rows, 200)) / np.arange(1, 201) ** 0.7
    return sources @ random.normal(size=(200, width)) + 0.3 * random.normal(size=(rows, width))


def peer(x, count, solver):
    pca = PCA(count, whiten=True, svd_solver=solver, random_state=0)
    return FastICA(whiten=False, random_state=0).fit_transform(pca.fit_transform(x))


def variance_missed(x, outputs):
    """What the outputs leave of the variance that as many principal components explain."""
    x = x - x.mean(axis=0, dtype=np.float64)
    gram = x @ x.T if len(x) < x.shape[1] else x.T @ x
    variances = np.linalg.eigvalsh(gram)[-outputs[0].shape[1] :]
    bases = (np.linalg.qr(y.astype(np.float64))[0] for y in outputs)
    return [f"{abs(1 - np.sum((basis.T @ x) ** 2) / variances.sum()):.0e}" for basis in bases]


def beside_sklearn(setting):
    columns = ["libica", "scikit-learn", "Ratio", "Variance missed", "By scikit-learn", "Peak MB"]
    table = Table("Beside scikit-learn's fastest PCA and its Fast ICA", "Input", *columns)
    for count, sources, rows, width in SHAPES:
        kind = {None: ", falling", count: ""}.get(sources, ", no gap")
        name = f"{count} of {rows:,} x {width:,}{kind}"
        if setting.inputs not in name:
            continue
        x = planted(rows, sources, width) if sources else falling_spectrum(rows, width)
        x = x.astype(np.float32)
        model = icalib.FastICA(count, random_state=0, n_jobs=setting.threads)
        ours = timed(lambda model=model, x=x: model.fit(x))[0]
        solver = "covariance_eigh" if rows > 10 * width else "randomized"
        theirs, outputs = timed(lambda x=x, count=count, solver=solver: peer(x, count, solver))
        peak = peak_megabytes(lambda model=model, x=x: model.fit(x))
        missed = variance_missed(x, [model.transform(x), outputs])
        table.race(name, ours, theirs, *missed, f"{peak:.0f}")
    state_target("2x on the wide inputs with a gap, and 3x on the tall one")


def memory(setting):
    x = planted(12, 3, 300_000)
    table = Table(f"Memory on 12 x 300,000, which is {x.nbytes / 1e6:.0f} MB", "Work", "Peak MB")
    few, every = (icalib.FastICA(n, random_state=0, n_jobs=setting.threads) for n in (3, None))
    for name, job in (
        ("Fast ICA, 3 components", lambda: few.fit(x)),
        ("its transform", lambda: few.transform(x)),
        ("Fast ICA, all 11 components", lambda: every.fit(x)),
    ):
        table.row(name, f"{peak_megabytes(job):.0f}")


def longest_silence(job):
    """Python runs a signal's handler only when the library calls back, as it does for Ctrl-C."""
    moments = [time.perf_counter()]
    before = signal.signal(signal.SIGALRM, lambda *_: moments.append(time.perf_counter()))
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    job()
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)
    moments.append(time.perf_counter())
    return moments[-1] - moments[0], np.diff(moments).max()


def cancel(setting):
    table = Table("The longest wait for a cancel", "Whitening", "Whole fit", "Longest wait")
    random = np.random.default_rng(0)
    for rows, width, decades in ((4_000, 3_000, 0), (3_000, 2_000, 6), (1_500, 8_000, 0)):
        name = f"{rows:,} x {width:,}" + (f", units over {decades} decades" if decades else "")
        if setting.inputs in name:
            x = random.normal(size=(rows, width)) * np.logspace(0, decades, width)
            model = icalib.Whitening(n_jobs=setting.threads)
            table.row(name, *map(duration, longest_silence(lambda m=model, x=x: m.fit(x))))
    state_target("about a second")
