import os
from pathlib import Path

import pytest

import icalib


@pytest.fixture
def child_environment():
    """Variables under which another Python process imports this very icalib."""
    folders = [Path(icalib.__file__).parents[1], Path(__file__).parent]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders))}
