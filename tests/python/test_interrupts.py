"""Signals end a fit that would otherwise never end, with their own exception."""

import os
import signal
import threading

import pytest

import icalib
from generated import Sliceable, mixture

ENDLESS = {"tol": 0, "max_iter": 10**15}


def interrupt(work, exception, number=signal.SIGINT):
    handler = signal.getsignal(number)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), number))
    timer.start()
    try:
        with pytest.raises(exception):
            work()
    finally:
        timer.cancel()
    assert signal.getsignal(number) is handler


@pytest.fixture(autouse=True)
def _handlers():
    """A job in the background inherits an ignored SIGINT, so install what a terminal has."""
    saved = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    for number, handler in saved.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("wrap", [lambda X: X, Sliceable], ids=["memory", "reader"])
@pytest.mark.parametrize(
    "estimator",
    [
        icalib.FastICA(algorithm="parallel", options={"memory_limit": 0}, **ENDLESS),
        icalib.FastICA(algorithm="parallel", verbose=True, **ENDLESS),
        icalib.FuzzyCVarieties(**ENDLESS),
    ],
    ids=["quiet", "verbose", "clustering"],
)
def test_ctrl_c_raises_keyboard_interrupt(estimator, wrap, capfd):
    X, _ = mixture(20_000)
    interrupt(lambda: estimator.fit(wrap(X)), KeyboardInterrupt)
    assert "Traceback" not in capfd.readouterr().err
    assert not hasattr(estimator, "components_")
    assert icalib.FastICA().fit(X).converged_


def test_another_handlers_exception_ends_the_fit_too():
    def leave(number, frame):
        raise SystemExit

    signal.signal(signal.SIGTERM, leave)
    X, _ = mixture()
    interrupt(lambda: icalib.FuzzyCVarieties(**ENDLESS).fit(X), SystemExit, signal.SIGTERM)


def test_a_handler_that_returns_lets_the_fit_finish():
    class Signalling(Sliceable):
        def __getitem__(self, rows):
            signal.raise_signal(signal.SIGINT)
            return super().__getitem__(rows)

    seen = []
    signal.signal(signal.SIGINT, lambda number, frame: seen.append(number))
    stored = Signalling(mixture()[0])
    assert icalib.FastICA().fit(stored).converged_
    assert len(seen) == stored.reads
