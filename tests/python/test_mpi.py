"""Fits across the ranks of mpirun. Run as a program, this file is one rank."""

import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import icalib
from generated import Sliceable, mixture, regimes


@pytest.mark.skipif(not shutil.which("mpirun"), reason="needs mpirun")
def test_mpi_ranks_agree_and_fail_together(child_environment):
    settings = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "OMPI_MCA_mpi_yield_when_idle": "1",
        "OMPI_MCA_hwloc_base_binding_policy": "none",
        # On this machine alone, over shared memory.
        "OMPI_MCA_plm": "isolated",
        "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
        "OMPI_MCA_oob_tcp_if_include": "127.0.0.0/8",
        "HWLOC_COMPONENTS": "-gl,-opencl,-cuda,-nvml",
    }
    # With -m mpi4py, a rank's failed assertion ends the other ranks too.
    command = ["mpirun", "-n", "3", sys.executable, "-m", "mpi4py", __file__]
    output = subprocess.check_output(command, env=child_environment | settings, timeout=240)
    assert output.count(b"finished") == 3


def uneven_and_empty_shards_give_the_whole_fit(comm):
    X, _ = mixture(6000)
    weights = np.arange(len(X)) % 3
    mine = [slice(0, 5000), slice(0, 0), slice(5000, None)][comm.rank]
    shard = Sliceable(X[mine]) if comm.rank == 2 else X[mine]
    ica = icalib.FastICA(tol=1e-9, random_state=0).fit(
        shard, sample_weight=weights[mine], comm=comm
    )
    alone = icalib.FastICA(tol=1e-9, random_state=0).fit(X, sample_weight=weights)
    assert_allclose(ica.components_, alone.components_, atol=1e-7)
    assert len(set(comm.allgather(ica.model_.to_bytes()))) == 1


def ranks_that_each_see_one_cluster_give_the_whole_fit(comm):
    X, y, labels = regimes()
    mine = labels == comm.rank
    ica = icalib.LocalICA(random_state=0).fit(X[mine], y[mine], comm=comm)
    assert_allclose(ica.predict(X), icalib.LocalICA(random_state=0).fit(X, y).predict(X), atol=1e-4)
    assert ica.labels_.tolist() == labels[mine].tolist()


def unseeded_ranks_agree_on_a_seed_and_on_the_categories(comm):
    X, y, _ = regimes()
    days = np.array(["Mon", "Tue", "Wed"])[np.arange(len(X)) % 3]
    frame = pd.DataFrame(X, columns=list("abcd")).assign(day=days)
    mine = slice(comm.rank, None, 3)
    np.random.seed(comm.rank)  # noqa: NPY002
    ica = icalib.LocalICA(1).fit(frame[mine], y[mine], comm=comm)
    assert_allclose(ica.predict(frame), icalib.RegressionPCA().fit(frame, y).predict(frame))
    assert len(set(comm.allgather(ica.model_.to_bytes()))) == 1


def bad_input_on_one_rank_is_an_error_on_all(comm):
    X, _ = mixture()
    spoiled = X.copy()
    spoiled[5, 1] = np.nan
    for bad, message in [(spoiled, "NaN"), (X[:, 0], "2-D"), (X[:, :3], "differ")]:
        with pytest.raises(ValueError, match=message):
            icalib.FastICA().fit(bad if comm.rank == 1 else X, comm=comm)
    with pytest.raises(ValueError, match="tol"):
        icalib.FastICA(tol=-1 if comm.rank == 1 else None).fit(X, comm=comm)


def ctrl_c_on_one_rank_ends_the_fit_on_all(comm):
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.5 if comm.rank == 1 else 0)
    with pytest.raises(KeyboardInterrupt if comm.rank == 1 else RuntimeError):
        icalib.FuzzyCVarieties(tol=0, max_iter=10**15).fit(mixture()[0], comm=comm)


if __name__ == "__main__":
    from mpi4py import MPI

    ranks_that_each_see_one_cluster_give_the_whole_fit(MPI.COMM_WORLD)
    unseeded_ranks_agree_on_a_seed_and_on_the_categories(MPI.COMM_WORLD)
    bad_input_on_one_rank_is_an_error_on_all(MPI.COMM_WORLD)
    ctrl_c_on_one_rank_ends_the_fit_on_all(MPI.COMM_WORLD)
    uneven_and_empty_shards_give_the_whole_fit(MPI.COMM_WORLD)
    os.write(1, b"finished\n")
