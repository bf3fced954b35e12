"""The fuzzy stages, beside scikit-fuzzy and, if a folder holds one, a NumPy reference."""

import runpy
import time
from types import SimpleNamespace

import numpy as np
from harness import Table, duration, state_target, timed
from inputs import regimes
from skfuzzy import cmeans

import icalib
from icalib._abi import Progress, ProgressCallback, lib
from icalib._context import Context
from icalib._data import Data
from icalib._rows import Rows

ROWS, VARIABLES, CLUSTERS, COMPONENTS = 500_000, 16, 8, 4
ITERATIONS = 20


def each_iteration(run, count):
    """The difference of two runs, which leaves out what comes before and after the iterations."""
    run(1)  # The first run also pays for fresh memory.
    return (timed(lambda: run(1 + count), 1.5)[0] - timed(lambda: run(1), 1.5)[0]) / count


def our_iteration(setting, stage, x, y, start, **options):
    """By the clock at each report, since what follows the iterations takes longer after more."""
    options |= {"initial_memberships": start, "cluster_tol": 0, "threads": setting.threads}
    means = []
    for _ in range(3):
        reached = {}

        def note(_user, progress, reached=reached):
            reached.setdefault(Progress.from_address(progress).iteration, time.perf_counter())
            return 0

        context = Context.borrow(options | {"cluster_max_iter": ITERATIONS + 1})
        data, hook = Data(Rows(x, y), context), ProgressCallback(note)
        lib.ica_ctx_set_progress(context.handle, hook, None)
        icalib.Model(context.make(lib.ica_fit, stage.encode(), data.handle, None))
        means.append((reached[ITERATIONS + 1] - reached[1]) / ITERATIONS)
    return min(means)


def fastest_iteration(numpy, problem, start):
    """Each of the reference's iterations scores once. Page faults can double its time."""
    score, moments = problem.score, []

    def timed_score(*arguments):
        moments.append(time.perf_counter())
        return score(*arguments)

    problem.score = timed_score
    numpy.alternate(problem, start, 0, 10)
    return np.diff(moments).min()


def load_baseline(setting, name="reference.py"):
    """A module of plain NumPy versions of the stages. The project does not ship one."""
    path = setting.baseline and setting.baseline / name
    return SimpleNamespace(**runpy.run_path(str(path))) if path else None


def add_row(table, name, ours, theirs):
    if theirs:
        table.race(name, ours, theirs)
    else:
        table.row(name, duration(ours), "-", "-")


def iterations(setting, table, numpy):
    x, y = regimes(ROWS, VARIABLES, CLUSTERS, COMPONENTS, COMPONENTS)
    start = np.random.default_rng(0).dirichlet(np.ones(CLUSTERS), ROWS)
    for name, stage, options, problem in (
        ("FCV", "fcv", {}, lambda: numpy.Variety(x, COMPONENTS)),
        (
            "local regression-PCA, objective=paper",
            "local_rpca",
            {"objective": "paper"},
            lambda: numpy.Printed(x, y, COMPONENTS),
        ),
        (
            "the same, objective=residual",
            "local_rpca",
            {"objective": "residual"},
            lambda: numpy.Regression(x, y, COMPONENTS),
        ),
    ):
        ours = our_iteration(setting, stage, x, y, start, components=COMPONENTS, **options)
        theirs = numpy and fastest_iteration(numpy, problem(), start)
        add_row(table, f"{name}, one iteration", ours, theirs)

    ours = our_iteration(setting, "fcv", x, None, start, components=0, fuzzifier=2)
    theirs = each_iteration(lambda n: cmeans(x.T, CLUSTERS, 2, 0, n + 1, init=start.T), 10)
    add_row(table, "fuzzy c-means, one iteration", ours, theirs)


def whole_fits(setting, table, numpy):
    def reference(problem):
        random = np.random.default_rng(0)
        return numpy.local_ica(numpy.cluster(problem, 3, random), random, symmetric=True, g="tanh")

    for rows in (1_000, 50_000):
        x, y = regimes(rows, 8, 3, 2, 2)
        for name, stage, problem in (
            ("FCV", "fcv", lambda x=x: numpy.Variety(x, 2)),
            (
                "local regression-PCA, objective=paper",
                "local_rpca",
                lambda x=x, y=y: numpy.Printed(numpy.zscore(x), numpy.zscore(y), 2),
            ),
        ):
            options = {"clusters": 3, "components": 2, "threads": setting.threads}
            options["objective"] = "paper" if stage == "local_rpca" else None
            ours = timed(lambda s=stage, x=x, y=y, o=options: icalib.fit([s, "fastica"], x, y, **o))
            theirs = numpy and timed(lambda p=problem: reference(p()))[0]
            add_row(table, f"{name} + Fast ICA, 10 starts, {rows:,} x 8", ours[0], theirs)


def prediction(setting, table, numpy):
    x, y = regimes(ROWS, VARIABLES, CLUSTERS, COMPONENTS, COMPONENTS)
    few = slice(5000)
    model = icalib.fit(["local_rpca"], x[few], y[few], clusters=CLUSTERS)
    ours, theirs = timed(lambda: model.predict(x, threads=setting.threads))[0], None
    if numpy:
        problem = numpy.Printed(x[few], y[few], COMPONENTS)
        fit = numpy.alternate(problem, model.memberships(x[few], y[few]), max_iter=1)
        theirs = timed(lambda: numpy.predict(fit, x, numpy.gate(problem, fit, x)))[0]
    add_row(table, "local prediction", ours, theirs)


def local_stages(setting):
    title = f"Fuzzy stages: {ROWS:,} x {VARIABLES}, {CLUSTERS} clusters, {COMPONENTS} components"
    table = Table(title, "Work", "libica", "Peer", "Ratio")
    numpy = load_baseline(setting)
    for part in (iterations, prediction, whole_fits):
        part(setting, table, numpy)
    state_target("30x NumPy and 20x scikit-fuzzy, for one iteration")
