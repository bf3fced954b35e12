import os
from pathlib import Path

import numpy as np
import pytest

import icalib


@pytest.fixture(autouse=True)
def _seeded():
    """An estimator with no random_state draws from NumPy's global generator."""
    np.random.seed(0)  # noqa: NPY002


@pytest.fixture
def child_environment():
    """Variables under which another Python process imports this very icalib."""
    folders = [Path(icalib.__file__).parents[1], Path(__file__).parent]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders))}
