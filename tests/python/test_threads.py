"""Fits keep to the limits of threadpoolctl and joblib."""

import os
import threading

import joblib
import pytest
import threadpoolctl

import icalib
from generated import Sliceable, mixture

pytestmark = pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two CPUs")


@pytest.fixture(autouse=True)
def _unlimited():
    with threadpoolctl.threadpool_limits({"libica": joblib.cpu_count()}):
        yield


def threads_started(fit):
    """How many threads the library has running while it reads rows."""
    seen = []

    class Watching(Sliceable):
        def __getitem__(self, rows):
            seen.append(set(os.listdir("/proc/self/task")))
            return super().__getitem__(rows)

    fit(Watching(mixture(200_000, 8)[0]))
    return max(len(threads - seen[0]) for threads in seen)


def whiten(X, **parameters):
    return icalib.Whitening(options={"memory_limit": 0}, **parameters).fit(X)


@pytest.mark.parametrize("user_api", [None, "blas"])
@pytest.mark.parametrize("fit", [whiten, lambda X: icalib.fit("whiten", X, memory_limit=0)])
def test_a_limit_holds_inside_its_block_only(fit, user_api):
    with threadpoolctl.threadpool_limits(1, user_api):
        assert threads_started(fit) == 0
    assert threads_started(fit) > 0


def test_only_a_number_of_jobs_overrides_the_limit():
    with threadpoolctl.threadpool_limits(1):
        assert threads_started(lambda X: whiten(X, n_jobs=-1)) == 0
        assert threads_started(lambda X: whiten(X, n_jobs=2)) == 1


@pytest.mark.parametrize("backend", ["loky", "threading", "multiprocessing"])
def test_joblibs_workers_share_the_machine(backend, child_environment, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", child_environment["PYTHONPATH"])
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    # A forked process would otherwise start its BLAS's threads, which are not the library's.
    with threadpoolctl.ThreadpoolController().select(internal_api="openblas").limit(limits=1):
        workers = joblib.Parallel(joblib.cpu_count(), backend)
        assert workers([joblib.delayed(threads_started)(whiten)]) == [0]


def test_a_thread_of_the_programs_own_is_not_limited():
    started = []
    thread = threading.Thread(target=lambda: started.append(threads_started(whiten)), daemon=True)
    thread.start()
    thread.join()
    assert started[0] > 0
