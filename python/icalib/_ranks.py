"""Keeping MPI ranks in step outside the library. Each function takes None for one process."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

T = TypeVar("T")

_ALONE = nullcontext()


def gathered(comm: "Comm | None", value: T) -> list[T]:
    """Each rank's value, in the order of the ranks."""
    return [value] if comm is None else comm.allgather(value)


def failing_together(comm: "Comm | None") -> AbstractContextManager[None]:
    """Raise on every rank if the block raises on one, so that none is left waiting in a sum."""
    return _ALONE if comm is None else _sharing_failures(comm)


@contextmanager
def _sharing_failures(comm: "Comm") -> Iterator[None]:
    try:
        yield
    except Exception as error:
        comm.allgather(f"rank {comm.Get_rank()}: {error}")
        raise
    if failures := [failure for failure in comm.allgather(None) if failure]:
        raise ValueError(failures[0])
