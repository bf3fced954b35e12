"""What is fitted: generated mixtures, patches of scikit-learn's photographs, and recordings."""

import numpy as np
from sklearn.datasets import load_sample_images

# Three sections share the headline's inputs.
MADE = {}


def planted(rows, sources, columns=None, seed=0):
    """Half Laplace and half uniform sources, under a Gaussian mixing matrix."""
    random = np.random.default_rng(seed)
    heavy = random.laplace(scale=0.5**0.5, size=(rows, sources - sources // 2))
    flat = random.uniform(-(3**0.5), 3**0.5, size=(rows, sources // 2))
    x = np.hstack([heavy, flat]) @ random.normal(size=(sources, columns or sources))
    return x + 0.05 * random.normal(size=x.shape) if columns else x


def patches(rows, side):
    random = np.random.default_rng(0)
    parts = []
    for image in load_sample_images().images:
        windows = np.lib.stride_tricks.sliding_window_view(image.mean(axis=2), (side, side))
        down, across = (random.integers(size, size=rows // 2) for size in windows.shape[:2])
        parts.append(windows[down, across].reshape(-1, side * side))
    return random.permutation(np.vstack(parts))


def regimes(rows, variables, clusters, components, criteria):
    """Rows around a flat in each cluster, and criteria that each cluster makes in its own way."""
    random = np.random.default_rng(0)
    labels = random.integers(clusters, size=rows)
    x = 0.2 * random.normal(size=(rows, variables))
    y = 0.2 * random.normal(size=(rows, criteria))
    for cluster in range(clusters):
        own = labels == cluster
        sources = random.laplace(size=(own.sum(), components))
        x[own] += 2 * random.normal(size=variables)
        x[own] += sources @ random.normal(size=(components, variables)) / 2
        y[own] += sources @ random.normal(size=(components, criteria))
    return x, y


def read_fdt(path):
    return np.fromfile(path, np.float32).reshape(-1, 32).astype(np.float64)


def read_edf(path):
    import mne

    return np.ascontiguousarray(mne.io.read_raw_edf(path, verbose="error").get_data().T)


def headline_inputs(setting):
    """Yields a name and float64 rows for each."""
    makers = {}
    if setting.data:
        makers["EEG 30,504 x 32"] = lambda: read_fdt(setting.data / "eeglab_data.fdt")
        makers["EEG 20,000 x 64"] = lambda: read_edf(setting.data / "S001R03.edf")
    for rows, side in ((60_000, 4), (80_000, 8)):
        makers[f"patches {rows:,} x {side * side}"] = lambda r=rows, s=side: patches(r, s)
    for shape in ((500_000, 8), (200_000, 16), (250_000, 64), (200_000, 128), (200_000, 256)):
        makers["planted {:,} x {}".format(*shape)] = lambda shape=shape: planted(*shape)
    for name, make in makers.items():
        if setting.inputs in name:
            yield name, MADE[name] if name in MADE else MADE.setdefault(name, make())
