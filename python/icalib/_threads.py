"""How many threads a call may start, under the limits of threadpoolctl and joblib."""

import os
from multiprocessing import current_process
from threading import current_thread
from typing import ClassVar

import threadpoolctl
from joblib import cpu_count
from joblib.parallel import get_active_backend

from ._abi import lib


class _Controller(threadpoolctl.LibController):
    """Shows the library's threads to threadpoolctl."""

    # Programs limit scikit-learn's Fast ICA under this name, since its threads are the BLAS's.
    user_api = "blas"
    internal_api = "libica"
    filename_prefixes = ("libica",)
    check_symbols = ("ica_version",)

    limit: ClassVar[int | None] = None

    def get_num_threads(self) -> int:
        return self.limit or int(cpu_count())

    @classmethod
    def set_num_threads(cls, num_threads: int) -> None:
        cls.limit = num_threads if 0 < num_threads < cpu_count() else None

    def get_version(self) -> str:
        return str(lib.ica_version().decode())


threadpoolctl.register(_Controller)

# joblib, Dask and batch schedulers give each process its share here. It may list nested levels.
if (_share := os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()).isdecimal():
    _Controller.set_num_threads(int(_share))


def thread_limit() -> int | None:
    """The most threads for a call that asks for no number; None for every usable CPU."""
    # joblib gives no share to workers that are threads or forks. Those are daemons, which is
    # quicker to test for than it is to ask joblib.
    may_be_worker = current_thread().daemon or current_process().daemon
    if may_be_worker and get_active_backend()[0].nesting_level:
        return 1
    return _Controller.limit


def threads_for(n_jobs: int | None) -> int | None:
    """The option ``threads`` for scikit-learn's `n_jobs`, where -2 is all but one."""
    if n_jobs is None or n_jobs == -1:
        return None
    return int(max(1, (thread_limit() or cpu_count()) + 1 + n_jobs) if n_jobs < 0 else n_jobs)
