"""A few components of many columns, in float32."""

import numpy as np
from harness import Table, peak_megabytes, state_target, timed
from inputs import planted
from sklearn.decomposition import PCA, FastICA

import icalib

# Components, sources, rows and columns. Components past the sources are noise, which has no gap.
SHAPES = (
    (12, 12, 2_500, 4_000),
    (12, 6, 2_500, 4_000),
    (25, 25, 80_000, 300),
    (8, 8, 300, 40_000),
)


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
        name = f"{count} of {rows:,} x {width:,}" + (", no gap" if sources < count else "")
        if setting.inputs not in name:
            continue
        x = planted(rows, sources, width).astype(np.float32)
        model = icalib.FastICA(count, random_state=0, n_jobs=setting.threads)
        ours = timed(lambda model=model, x=x: model.fit(x))[0]
        solver = "covariance_eigh" if rows > 10 * width else "randomized"
        theirs, outputs = timed(lambda x=x, count=count, solver=solver: peer(x, count, solver))
        peak = peak_megabytes(lambda model=model, x=x: model.fit(x))
        missed = variance_missed(x, [model.transform(x), outputs])
        table.race(name, ours, theirs, *missed, f"{peak:.0f}")
    state_target("2x on the wide inputs with a gap, and 3x on the tall one")
