"""Mixtures with known sources, drawn at random from what users bring."""

from dataclasses import dataclass

import numpy as np
from scipy import signal, special, stats

# Each distribution's quantile function.
QUANTILES = {
    "laplace": stats.laplace.ppf,
    "uniform": lambda share: share,
    "arcsine": lambda share: np.cos(np.pi * share),
    "exponential": stats.expon.ppf,
    "lognormal": stats.lognorm(1).ppf,
    "student": stats.t(4).ppf,
    "cauchy": stats.cauchy.ppf,
    "cubed": lambda share: stats.laplace.ppf(share) ** 3,
    "poisson": lambda share: 1.0 * np.searchsorted(stats.poisson.cdf(range(20), 1), share),
    "binary": lambda share: 1.0 * (share < np.median(share)),
    "yes_no": lambda share: 1.0 * (share < np.quantile(share, 0.2)),
    "rare": lambda share: 1.0 * (share <= np.quantile(share, 0.03)),
}
KINDS = [*QUANTILES, "spiky"]
GLITCHES = ["fill", "saturation", "burst", "step", "pop", "typos"]


@dataclass
class Problem:
    x: np.ndarray
    clean: np.ndarray  # x before any glitch
    sources: np.ndarray
    weights: np.ndarray | None
    traits: dict


def log_uniform(random, least, most):
    return np.exp(random.uniform(np.log(least), np.log(most)))


def noise(random, rows, rhythm):
    """Gaussian noise of variance 1 that is white, slow or narrow-band."""
    values = random.normal(size=rows + 500)
    if rhythm == "slow":
        values = signal.lfilter([1], [1, -random.choice([0.8, 0.95, 0.99])], values)
    elif rhythm == "band":
        middle = random.uniform(6, 60)
        band = signal.butter(2, [middle - 2, middle + 2], "band", fs=250)
        values = signal.lfilter(*band, values)
    return values[500:] / values[500:].std()


def source(random, rows, kind, rhythm):
    """Noise bent to a distribution, so that it keeps its rhythm."""
    values = noise(random, rows, rhythm)
    if kind == "gaussian":
        return values
    if kind == "spiky":
        first = random.integers(rows - 15)
        values[first : first + 15] += log_uniform(random, 30, 2000) * random.normal(size=15)
        return values
    return QUANTILES[kind](special.ndtr(values))


def mixing(random, size, condition):
    left, right = (np.linalg.qr(random.normal(size=(size, size))).Q for _ in range(2))
    return left * np.geomspace(1, 1 / condition, size) @ right


def spoil(random, x, glitch):
    """Add a glitch of 30 to 300 rows, or a few typos, 20 to 10,000 times a column's spread."""
    rows, columns = x.shape
    length = min(random.integers(30, 301), rows // 10)
    first, column = random.integers(rows - length), random.integers(columns)
    stretch = slice(first, first + length)
    sizes = log_uniform(random, 20, 1e4) * stats.iqr(x, axis=0, rng=(2, 98)) / 4
    if glitch == "fill":
        x[stretch] = random.choice([-9999, 2**31 - 1, 9.96921e36])
    elif glitch == "saturation":
        x[stretch, column] = x[:, column].mean() + sizes[column]
    elif glitch == "burst":
        x[stretch] += sizes * random.normal(size=(length, columns))
    elif glitch == "step":
        x[stretch, column] += sizes[column]
    elif glitch == "pop":
        x[stretch, column] += sizes[column] * np.exp(-5 * np.arange(length) / length)
    else:
        x[random.integers(rows, size=random.integers(1, 6)), column] += sizes[column]


def draw_weights(random, rows, kind):
    if kind == "survey":
        return random.uniform(500, 3000, rows).round()
    return 1e-3 * random.lognormal(0, 0.7, rows) if kind == "lognormal" else None


def plant(seed):
    random = np.random.default_rng(seed)
    size = int(random.choice([2, 3, 4, 6, 8, 12, 16]))
    rows = int(log_uniform(random, 500, 20000))
    kind = str(random.choice([*KINDS, "laplace", "laplace", "assorted", "assorted", "assorted"]))
    kinds = [random.choice(KINDS) if kind == "assorted" else kind for _ in range(size)]
    if kind == "spiky":
        kinds[3:] = ["laplace"] * (size - 3)
    gaussians = min(size, random.choice([0, 1, 2, 3], p=[0.7, 0.15, 0.075, 0.075]))
    kinds[size - gaussians :] = ["gaussian"] * gaussians
    traits = {
        "rows": rows,
        "size": size,
        "kind": kind,
        "gaussians": int(gaussians),
        "rhythm": str(random.choice(["white", "slow", "band"], p=[0.7, 0.15, 0.15])),
        "condition": float(random.choice([2, 10, 100, 1e4])),
        "weights": str(random.choice(["none", "survey", "lognormal"], p=[0.7, 0.15, 0.15])),
        "glitch": str(random.choice(GLITCHES)) if random.random() < 0.35 else "none",
        "method": str(random.choice(["fastica", "infomax"], p=[0.65, 0.35])),
    }
    sources = np.column_stack([source(random, rows, own, traits["rhythm"]) for own in kinds])
    spreads = stats.iqr(sources, axis=0, rng=(1, 99)) / 5
    clean = sources / spreads @ mixing(random, size, traits["condition"])
    clean = (clean + random.normal(size=size)) * log_uniform(random, 1e-5, 10)
    x = clean.copy()
    if traits["glitch"] != "none":
        spoil(random, x, traits["glitch"])
    return Problem(x, clean, sources, draw_weights(random, rows, traits["weights"]), traits)
