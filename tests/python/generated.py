"""Generated data with a known answer, and ways to compare with it."""

import numpy as np
import pandas as pd


def mixture(rows=2000, sources=4, seed=0, *, flat=0):
    """Mixed Laplace sources, the last `flat` of them uniform instead; and the mixing matrix."""
    rng = np.random.default_rng(seed)
    values = rng.laplace(size=(rows, sources))
    values[:, sources - flat :] = rng.uniform(-2, 2, size=(rows, flat))
    mixing = rng.normal(size=(sources, sources)) + 2 * np.eye(sources)
    return values @ mixing.T + rng.normal(size=sources), mixing


def planes(rows=1500, seed=0):
    """Three noisy planes in five dimensions, each with two Laplace sources; labels; mixings."""
    rng = np.random.default_rng(seed)
    mixings = rng.normal(size=(3, 5, 2))
    labels = np.arange(rows) % 3
    points = np.einsum("jvs,js->jv", mixings[labels], rng.laplace(size=(rows, 2)))
    return points + 0.05 * rng.normal(size=points.shape), labels, mixings


def regimes(rows=1200, seed=0):
    """Two groups that lie apart in X, each with its own regression for two criteria; labels."""
    rng = np.random.default_rng(seed)
    labels = (np.arange(rows) % 3 == 0).astype(int)
    values = rng.uniform(-1.7, 1.7, size=(rows, 4))
    criteria = np.where(labels[:, None], values[:, [0, 1]], -values[:, [2, 3]])
    criteria += 0.1 * rng.normal(size=criteria.shape)
    return values + 6 * labels[:, None], criteria, labels


def shop_days(rows=700, seed=0):
    """Frames of days and of two shops' sales, whose slopes change sign at weekends; those days."""
    rng = np.random.default_rng(seed)
    day = np.resize(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], rows)
    weekend = np.isin(day, ["Sat", "Sun"])
    sign = np.where(weekend, 1, -1)
    price, heat = rng.uniform(3, 7, rows), rng.uniform(10, 30, rows)
    sales = {
        "north": 200 + 20 * sign * (price - 5) + 5 * rng.normal(size=rows),
        "south": 100 - 3 * sign * (heat - 20) + 3 * rng.normal(size=rows),
    }
    return pd.DataFrame({"day": day, "price": price, "heat": heat}), pd.DataFrame(sales), weekend


def amari(matrix):
    """0 for a scaled permutation, and at most 1."""
    size = np.abs(matrix)
    excess = sum((size.sum(axis) / size.max(axis) - 1).sum() for axis in (0, 1))
    return excess / (2 * len(size) * (len(size) - 1))


def like(reference, unmixing):
    """The rows of `unmixing`, in the order and with the signs of those of `reference`."""
    overlap = reference @ np.linalg.pinv(unmixing)
    order = np.abs(overlap).argmax(axis=1)
    assert sorted(order) == list(range(len(order)))
    return unmixing[order] * np.sign(overlap[range(len(order)), order])[:, None]


class Sliceable:
    """Offers nothing but a shape and slices of rows, and records the longest slice."""

    def __init__(self, values):
        self.values = values
        self.shape = values.shape
        self.longest = 0
        self.reads = 0
        self.passes = 0

    def __getitem__(self, rows):
        assert isinstance(rows, slice)
        self.reads += 1
        self.passes += rows.stop == len(self.values)
        self.longest = max(self.longest, len(self.values[rows]))
        return self.values[rows].copy()
