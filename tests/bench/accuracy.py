"""The measures of a result, computed in float64 without the library."""

import numpy as np

TOLERANCE = 1e-4
GAUSSIAN_LOGCOSH = 0.374567


def standardized(sources):
    sources = np.asarray(sources, np.float64)
    return (sources - sources.mean(axis=0)) / sources.std(axis=0)


def skew_part(cross, slopes):
    """From E[g(y) y'] and E[g'(y)]: how far the outputs are from a stationary point of Fast ICA."""
    signed = cross * np.sign(slopes - np.diag(cross))[:, None]
    return np.abs(signed - signed.T).max() / 2


def residual(sources):
    y = standardized(sources)
    scores = np.tanh(y)
    return skew_part(scores.T @ y / len(y), 1 - (scores**2).mean(axis=0))


def contrast(sources):
    size = np.abs(standardized(sources))
    logcosh = size + np.log1p(np.exp(-2 * size)) - np.log(2)
    return np.abs(logcosh.mean(axis=0) - GAUSSIAN_LOGCOSH).sum()


def infomax_residual(sources):
    """The extended Infomax gradient, once each output has the scale that suits its density."""
    y = standardized(sources)
    for _ in range(12):
        scores, variances = np.tanh(y), (y * y).mean(axis=0)
        slopes, own = 1 - scores**2, (scores * y).mean(axis=0)
        signs = np.sign(slopes.mean(axis=0) * variances - own)
        excess = variances + signs * own - 1
        if np.abs(excess).max() < 1e-8:
            break
        y *= 1 - excess / (2 * variances + signs * (own + (slopes * y * y).mean(axis=0)))
    return np.abs((y + signs * scores).T @ y / len(y) - np.eye(y.shape[1])).max()
