"""Independent component analysis, global and local, on the C library libica.

The estimators follow scikit-learn's conventions. `icalib.mne` fits MNE's ICA objects and
`icalib.plot` draws; each is imported on first use.
"""

import sys
from importlib import import_module
from types import ModuleType

from ._abi import lib as _lib
from ._eeglab import export_eeglab
from ._estimators.amica import AMICA
from ._estimators.consensus import ConsensusICA
from ._estimators.fastica import FastICA, fastica
from ._estimators.infomax import Infomax
from ._estimators.joint import JADE, SOBI
from ._estimators.local_ica import LocalICA
from ._estimators.local_regression_pca import LocalRegressionPCA
from ._estimators.nonlinear_pca import NonlinearPCA
from ._estimators.regression_pca import RegressionPCA
from ._estimators.report import Report
from ._estimators.residual_pca import ResidualPCA
from ._estimators.varieties import FuzzyCVarieties
from ._estimators.whitening import Whitening
from ._files import load
from ._model import Model
from ._stages import fit, fuzzy_kurtosis
from ._tables import describe_options, describe_stages
from ._warnings import ICAWarning

__version__: str = _lib.ica_version().decode()

__all__ = [
    "AMICA",
    "JADE",
    "SOBI",
    "ConsensusICA",
    "FastICA",
    "FuzzyCVarieties",
    "ICAWarning",
    "Infomax",
    "LocalICA",
    "LocalRegressionPCA",
    "Model",
    "NonlinearPCA",
    "RegressionPCA",
    "Report",
    "ResidualPCA",
    "Whitening",
    "describe_options",
    "describe_stages",
    "export_eeglab",
    "fastica",
    "fit",
    "fuzzy_kurtosis",
    "load",
]

# Pickles from 1.0.0 look for their classes in these modules.
for _released in ("_fastica", "_global", "_local"):
    sys.modules[f"{__name__}.{_released}"] = sys.modules[__name__]


def __getattr__(name: str) -> ModuleType:
    if name in ("mne", "plot"):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
