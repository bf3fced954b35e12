"""Keeping a signal handler's exception out of the library's callbacks.

Python runs a pending handler on entering a callback, before any ``try`` there could catch what it
raises, and ctypes prints and drops that. So each Python handler is wrapped during a call.
"""

# signal's own functions convert to enums, which over all the signals costs more than a small fit.
import _signal
from collections.abc import Callable
from ctypes import PyDLL, c_char
from itertools import compress

Handler = Callable[..., object]

_NUMBERS = sorted(_signal.valid_signals())

# PyDLL keeps the GIL.
_sigaction = PyDLL(None).sigaction

# Room for a struct sigaction, which is only copied. glibc's and musl's take 152 bytes.
_Action = c_char * 256


class GuardedHandlers:
    """Inside ``with``, each Python signal handler is `guard` of itself. For the main thread."""

    def __init__(self, guard: Callable[[Handler], Handler]) -> None:
        handlers = list(map(_signal.getsignal, _NUMBERS))
        in_python = compress(zip(_NUMBERS, handlers, strict=True), map(callable, handlers))
        self._swaps = [(number, own, guard(own)) for number, own in in_python]

    def __enter__(self) -> None:
        try:
            for number, own, guarded in self._swaps:
                _replace(number, own, guarded)
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        for number, own, guarded in reversed(self._swaps):
            _replace(number, guarded, own)


def _replace(number: int, old: Handler, new: Handler) -> None:
    """Replace Python's handler, and leave the process's own disposition as it is.

    Native code, such as polars, installs a handler that calls Python's. signal() would remove it.
    """
    if _signal.getsignal(number) is old:
        action = _Action()
        _sigaction(number, None, action)
        try:
            _signal.signal(number, new)
        finally:
            _sigaction(number, action, None)
