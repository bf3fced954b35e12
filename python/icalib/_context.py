"""Contexts: options, errors, and the callbacks that run inside the library."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from ctypes import c_void_p
from functools import partial
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from ._abi import Progress, ProgressCallback, SumCallback, c_index, c_text, lib, view
from ._signals import GuardedHandlers
from ._threads import thread_limit

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

# Every other failure is bad input, so a ValueError.
_EXCEPTIONS: dict[bytes, type[Exception]] = {
    b"ICA_ERR_MEMORY": MemoryError,
    b"ICA_ERR_CANCELLED": RuntimeError,
    b"ICA_ERR_CALLBACK": RuntimeError,
    b"ICA_ERR_IO": OSError,
}

# The built-in types come first, since an abstract one takes far longer to test for.
_INTEGERS = (int, Integral, np.bool_)
_REALS = (float, Real)

_NO_PROGRESS = ProgressCallback()
_NO_SUM = SumCallback()


class OptionError(ValueError):
    """An option that the library refused; `key` names it."""

    key: str


class Context:
    """An ``ica_ctx``. ``with Context.borrow(options)`` lends one that nothing else is using.

    Contexts are reused because each keeps its scratch memory, whose first touch would cost more
    than a small fit.
    """

    _idle: ClassVar[list["Context"]] = []
    _free = lib.ica_ctx_free

    def __init__(self) -> None:
        self.handle = lib.ica_ctx_new()
        if not self.handle:
            raise MemoryError("no memory for a libica context")
        # ctypes prints and drops what a callback raises, so it waits here for the call to end.
        self.raised: list[BaseException] = []
        self._poll = ProgressCallback(partial(_poll, self.raised))

    def __del__(self) -> None:
        self._free(self.handle)

    @classmethod
    def borrow(cls, options: Mapping[str, Any] | None = None) -> "Context":
        """Take a context with these options, and all others at their defaults.

        A call that reads rows passes options, if only none, so that the limit on threads holds.
        """
        try:
            context = cls._idle.pop()
        except IndexError:
            context = cls()
        if options is not None:
            if options.get("threads") is None and (limit := thread_limit()):
                context.set("threads", limit)
            for key, value in options.items():
                if value is not None:
                    context.set(key, value)
        return context

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        # After an exception its hooks may still be set, so the context is not used again.
        if failure is None:
            lib.ica_reset(self.handle, None)
            self._idle.append(self)

    def call(self, function: Callable[..., int], *arguments: Any) -> None:
        """Call a fallible function, and raise its failure or that of one of its callbacks."""
        status = function(self.handle, *arguments)
        if status and self.raised:
            raise self.raised[0]
        if status:
            exception = _EXCEPTIONS.get(lib.ica_status_name(status), ValueError)
            raise exception(lib.ica_ctx_message(self.handle).decode(errors="replace"))

    def set(self, key: str, value: Any) -> None:
        """Set an option, by the setter that suits the value's type."""
        try:
            self._set(c_text(key), value)
        except (TypeError, ValueError) as error:
            refusal = OptionError(str(error))
            refusal.key = key
            raise refusal from None

    def _set(self, key: bytes, value: Any) -> None:
        if isinstance(value, str):
            self.call(lib.ica_set_text, key, c_text(value))
        elif isinstance(value, _INTEGERS):
            self.call(lib.ica_set_int, key, c_index(int(value)))
        elif isinstance(value, _REALS):
            real = float(value)
            if real.is_integer() and abs(real) < 2**63:  # as in memory_limit=2e9
                self.call(lib.ica_set_int, key, int(real))
            else:
                self.call(lib.ica_set_real, key, real)
        elif np.ndim(value) == 2:
            matrix = np.require(value, np.float64, "A")
            self.call(lib.ica_set_matrix, key, view(matrix))
        else:
            raise ValueError(f"{key.decode()} takes a word, a number or a matrix, not {value!r}")

    def make(self, function: Callable[..., int], *arguments: Any) -> c_void_p:
        """Call a function that makes a handle, and return the handle."""
        handle = c_void_p()
        self.call(function, *arguments, handle)
        return handle

    def guard(self, callback: Callable[..., object]) -> Callable[..., int]:
        """Make a callback return 0, or keep its exception for later and return 1."""
        raised = self.raised

        def guarded(*arguments: Any) -> int:
            try:
                callback(*arguments)
            except BaseException as error:
                raised.append(error)
                return 1
            return 0

        return guarded

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let a signal's exception, such as KeyboardInterrupt, end the calls made inside."""
        try:
            if threading.current_thread() is threading.main_thread():
                lib.ica_ctx_set_progress(self.handle, self._poll, None)
                with GuardedHandlers(self.guard):
                    yield
            else:
                yield
        finally:
            lib.ica_ctx_set_progress(self.handle, _NO_PROGRESS, None)
        if self.raised:
            raise self.raised[0]

    @contextmanager
    def progress_bar(self) -> Iterator[None]:
        """Show each stage's progress on standard error."""
        from tqdm.auto import tqdm

        layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
        with tqdm(total=1.0, miniters=0, bar_format=layout) as bar:

            @self.guard
            def show(address: int) -> None:
                progress = Progress.from_address(address)
                bar.set_description_str(progress.stage.decode(), refresh=False)
                figures = f"iteration {progress.iteration}, residual {progress.residual:.1e}"
                bar.set_postfix_str(figures, refresh=False)
                bar.n = progress.fraction
                bar.update(0)

            callback = ProgressCallback(lambda _, address: show(address) or len(self.raised))
            lib.ica_ctx_set_progress(self.handle, callback, None)
            yield
            bar.n = 1.0

    @contextmanager
    def distributed(self, comm: "Comm") -> Iterator[None]:
        """Make the calls inside collective over an mpi4py communicator."""
        from mpi4py import MPI

        def add(_user: int, values: Any, count: int) -> None:
            comm.Allreduce(MPI.IN_PLACE, np.ctypeslib.as_array(values, (count,)))

        callback = SumCallback(self.guard(add))
        self.call(lib.ica_ctx_set_ranks, comm.Get_rank(), comm.Get_size(), callback, None)
        yield
        self.call(lib.ica_ctx_set_ranks, 0, 1, _NO_SUM, None)


def _poll(raised: list[BaseException], _user: int, _progress: int) -> int:
    """The quiet progress callback: entering it lets Python run its signal handlers."""
    return len(raised)
