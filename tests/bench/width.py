"""Fast ICA on other shapes, types and settings than the headline's."""

import numpy as np
from accuracy import TOLERANCE, residual
from harness import Table, state_target, timed
from inputs import planted
from peers import time_sklearn
from sklearn.decomposition import FastICA

import icalib


def cases():
    """A name, the rows, settings for both, and settings for libica alone."""
    for shape in ((1_000, 2), (5_003, 7), (20_011, 13), (1_000_000, 3), (10_000_000, 4)):
        yield "{:,} x {}".format(*shape), lambda shape=shape: planted(*shape, seed=1), {}, {}
    for shape in ((100_003, 37), (60_000, 100)):
        yield "{:,} x {}".format(*shape), lambda shape=shape: planted(*shape, seed=1), {}, {}

    def usual():
        return planted(300_000, 24, seed=2)

    yield "300,000 x 24", usual, {}, {}
    yield "the same, float32", lambda: usual().astype(np.float32), {}, {}
    yield "the same, by columns", lambda: np.asfortranarray(usual()), {}, {}
    yield "the same, AVX2", usual, {}, {"options": {"instruction_set": "avx2"}}
    yield "the same, no copy", usual, {}, {"options": {"memory_limit": 0}}
    yield "the same, symmetric", usual, {}, {"algorithm": "symmetric"}
    yield "the same, weighted", usual, {}, {"weighted": True}
    yield "the same, 8 starts", usual, {}, {"n_init": 8}
    yield "20 of 100,000 x 200", lambda: planted(100_000, 20, 200), {"n_components": 20}, {}


def other_shapes(setting):
    columns = ["libica", "scikit-learn", "Ratio", "Residual"]
    table = Table(
        "Fast ICA on planted mixtures, to 1e-4, beside tuned scikit-learn", "Input", *columns
    )
    for name, make, both, own in cases():
        if setting.inputs not in name:
            continue
        x = make()
        # scikit-learn takes no weights, so it gets the same rows without them.
        weights = np.full(len(x), 3.0) if own.pop("weighted", False) else None
        ours = icalib.FastICA(random_state=0, tol=TOLERANCE, n_jobs=setting.threads, **both, **own)
        seconds = timed(lambda ours=ours, x=x, w=weights: ours.fit(x, sample_weight=w))[0]
        theirs = own.get("n_init", 1) * time_sklearn(x, 0, **both)[0]
        table.race(name, seconds, theirs, f"{residual(ours.transform(x)):.0e}")
    table.summarize()
    if not setting.inputs:
        other_methods(setting)


def other_methods(setting):
    """The residual is defined for logcosh alone, so here each side runs to its own default rule."""
    table = Table(
        "Other settings, defaults against defaults", "Fit", "libica", "scikit-learn", "Ratio"
    )
    usual = planted(300_000, 24, seed=2)
    for name, x, both in (
        ("300,000 x 24, kurtosis", usual, {"fun": "cube"}),
        ("300,000 x 24, exp", usual, {"fun": "exp"}),
        ("300,000 x 24, deflation", usual, {"algorithm": "deflation"}),
        ("10 of 400 x 4,096", planted(400, 10, 4096), {"n_components": 10}),
        ("1,000 x 4", planted(1000, 4), {}),
    ):
        ours = timed(
            lambda x=x, both=both: icalib.FastICA(
                random_state=0, n_jobs=setting.threads, **both
            ).fit(x)
        )
        theirs = timed(lambda x=x, both=both: FastICA(random_state=0, **both).fit(x))
        table.race(name, ours[0], theirs[0])
    state_target("5x on every shape")
