"""Estimators that find independent components by one rotation."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from .._abi import Floats
from .attributes import fitted
from .unclustered import Unclustered


class Rotation(Unclustered):
    """Whitens X and then rotates the white components."""

    _OPTIONS: ClassVar[dict[str, str]] = {
        "n_components": "components",
        "max_iter": "max_iter",
        "tol": "tol",
        "n_init": "restarts",
        "w_init": "initial_rotation",
    }

    @fitted
    def whitening_(self) -> Floats:
        """(n_components, n_features): gives the white components that were rotated."""
        return self._array("whitening")

    @fitted
    def n_iter_(self) -> int:
        """The iterations that the rotation took."""
        return int(self._model["iterations"].item())

    @fitted
    def kurtosis_(self) -> Floats:
        """Each component's excess kurtosis: 0 for a Gaussian."""
        return self._array("kurtosis").ravel()

    @fitted
    def gaussian_like_(self) -> NDArray[np.bool_]:
        """Which components are too near to a Gaussian for the rows to fix them."""
        return self._model["gaussian_like"].ravel().astype(bool)

    @fitted
    def stability_(self) -> Floats | None:
        """How well each component recurs across starts, up to 1; None unless ``n_init > 1``."""
        stability = self._model.get("stability")
        return None if stability is None else stability.ravel()
