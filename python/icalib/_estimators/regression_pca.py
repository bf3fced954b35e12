"""Regression-PCA."""

from typing import ClassVar, Literal

from sklearn.base import RegressorMixin

from .._abi import Floats
from .attributes import fitted
from .parameters import Options
from .predictor import Predictor
from .report import Report, report_on
from .unclustered import Unclustered

Ridge = float | Literal["auto"]


class RegressionPCA(RegressorMixin, Predictor, Unclustered):
    """Regression-PCA: the combinations of X that best predict the criteria y.

    Parameters
    ----------
    n_components : int, optional
        By default as many as criteria, which leaves the regression whole.
    ridge : float or "auto"
        The penalty that is added to the covariance of standardized X; 0 is least squares. "auto"
        gives each criterion the penalty of greatest evidence.
    standardize : bool, optional
        Scale each variable to variance 1 first; on by default. The criteria always are.
    n_jobs, verbose, options
        As for `FastICA`.
    """

    _STAGES = ("rpca",)
    _OPTIONS: ClassVar = {
        "n_components": "components",
        "ridge": "ridge",
        "standardize": "standardize",
    }
    _NEEDS_Y = True

    score = Predictor.score

    def __init__(
        self,
        n_components: int | None = None,
        *,
        ridge: Ridge = "auto",
        standardize: bool | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def report(self) -> Report:
        """The slopes, intercepts, noise and scores, as labelled pandas frames."""
        return report_on(self._model)

    @fitted
    def noise_(self) -> Floats:
        """(n_criteria,): the regression's root mean square error on the fitted rows."""
        return self._array("noise").ravel()

    @fitted
    def coef_(self) -> Floats:
        """(n_criteria, n_features): the slopes of y on X."""
        return self._array("coefficients")

    @fitted
    def singular_values_(self) -> Floats:
        """The root of each component's summed squared correlations with the criteria."""
        return self._array("singular_values").ravel()
