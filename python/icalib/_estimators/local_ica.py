"""Local ICA: any clustering, then any rotation."""

from typing import Any, ClassVar, Literal

from .._abi import Floats
from .._tables import ROTATIONS
from .attributes import fitted
from .clustered import Clustered, Clusters
from .fastica import Algorithm, Contrast
from .local_regression_pca import REGRESSION_OPTIONS, LocalPredictor, Objective
from .parameters import Options, RandomState
from .regression_pca import Ridge
from .varieties import VARIETY_OPTIONS


class LocalICA(LocalPredictor):
    """Fuzzy clusters with independent components in each.

    ``fit(X)`` clusters by fuzzy c-varieties and ``fit(X, y)`` by the criteria. With one cluster
    it is the global method: ICA after whitening, regression-PCA or residual PCA.

    Parameters
    ----------
    criteria : {"related", "uncorrelated"}
        Find components that predict y, by local regression-PCA, or that are uncorrelated with it,
        by residual PCA. The first allows `predict`; after the second, `transform` needs y.
    rotation : str
        Any rotation in `icalib.describe_stages`, such as "fastica" or "infomax".
    fun, algorithm
        As for `FastICA`, but "parallel" is always "symmetric".
    degree : int
        Above 1, `predict` uses polynomials of this degree in each component (switching projection
        pursuit regression).
    rotation_max_iter, rotation_tol, rotation_n_init
        The `max_iter`, `tol` and `n_init` of `FastICA`. The plain names control the clustering.
    n_clusters, n_components, fuzziness, fuzzifier, standardize, init, max_iter, tol, n_init
        As for `FuzzyCVarieties`.
    alpha, objective, ridge
        As for `LocalRegressionPCA`.
    random_state, n_jobs, verbose, options
        As for `FastICA`.
    """

    _OPTIONS: ClassVar = {
        **Clustered._OPTIONS,
        **VARIETY_OPTIONS,
        **REGRESSION_OPTIONS,
        "fun": "contrast",
        "algorithm": "algorithm",
        "degree": "degree",
        "rotation_max_iter": "max_iter",
        "rotation_tol": "tol",
        "rotation_n_init": "restarts",
    }

    def __init__(
        self,
        n_clusters: Clusters = 2,
        n_components: int | None = None,
        *,
        criteria: Literal["related", "uncorrelated"] = "related",
        rotation: str = "fastica",
        fun: Contrast = "logcosh",
        algorithm: Algorithm = "auto",
        degree: int = 1,
        fuzziness: float | None = None,
        fuzzifier: float | None = None,
        alpha: float | None = None,
        objective: Objective = "auto",
        ridge: Ridge = "auto",
        standardize: bool | None = None,
        init: Any = None,
        max_iter: int | None = None,
        tol: float | None = None,
        rotation_max_iter: int | None = None,
        rotation_tol: float | None = None,
        rotation_n_init: int | None = None,
        random_state: RandomState = None,
        n_init: int | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        options: Options = None,
    ) -> None:
        self._keep(locals())

    def _criteria(self, y: Any) -> Any:
        return y

    def _stages(self, has_criteria: bool) -> tuple[str, ...]:
        if self.criteria not in ("related", "uncorrelated"):
            raise ValueError(f"criteria must be 'related' or 'uncorrelated', not {self.criteria!r}")
        if self.rotation not in ROTATIONS:
            raise ValueError(f"rotation must be one of {ROTATIONS}, not {self.rotation!r}")
        if self.n_clusters == 1 and self.criteria == "related":
            return "rpca" if has_criteria else "whiten", self.rotation
        return self._clustering(has_criteria), self.rotation

    def _clustering(self, has_criteria: bool) -> str:
        if self.criteria == "uncorrelated":
            return "residual_pca"
        return "local_rpca" if has_criteria else "fcv"

    def _reading_stages(self, has_criteria: bool) -> tuple[str, ...]:
        # One cluster takes the clustering's parameters too, so that a search can vary n_clusters.
        return tuple(dict.fromkeys((self._clustering(has_criteria), *self._stages(has_criteria))))

    @fitted
    def kurtosis_(self) -> list[Floats]:
        """For each cluster, each component's fuzzy kurtosis."""
        return self._each_flat("kurtosis")

    @fitted
    def rotation_n_iter_(self) -> list[int]:
        """For each cluster, the iterations of its rotation; 0 for one too small to rotate."""
        counts = (self._model.get("iterations", c) for c in range(self._model.n_clusters))
        return [0 if count is None else int(count.item()) for count in counts]

    @fitted
    def stability_(self) -> list[Floats] | None:
        """For each cluster, how well each component recurs; None unless ``rotation_n_init > 1``."""
        return None if self._model.get("stability") is None else self._each_flat("stability")
