"""Independent component analysis, global and local, on the C library libica.

The estimators follow scikit-learn's conventions. `icalib.mne` fits MNE's ICA objects and
`icalib.plot` draws; each is imported on first use.
"""

from importlib import import_module
from types import ModuleType

from ._abi import lib as _lib
from ._fastica import FastICA, fastica
from ._files import load
from ._global import Infomax, NonlinearPCA, RegressionPCA, Whitening
from ._local import FuzzyCVarieties, LocalICA, LocalRegressionPCA, ResidualPCA
from ._model import Model
from ._stages import ICAWarning, describe_options, fit, fuzzy_kurtosis

__version__: str = _lib.ica_version().decode()

__all__ = [
    "FastICA",
    "FuzzyCVarieties",
    "ICAWarning",
    "Infomax",
    "LocalICA",
    "LocalRegressionPCA",
    "Model",
    "NonlinearPCA",
    "RegressionPCA",
    "ResidualPCA",
    "Whitening",
    "describe_options",
    "fastica",
    "fit",
    "fuzzy_kurtosis",
    "load",
]


def __getattr__(name: str) -> ModuleType:
    if name in ("mne", "plot"):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
