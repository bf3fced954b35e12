"""Signals end a fit that would otherwise never end, with their own exception."""

import ctypes
import faulthandler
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
    numbers = signal.SIGINT, signal.SIGTERM, signal.SIGUSR2
    saved = {number: signal.getsignal(number) for number in numbers}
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


def disposition(number):
    """The native handler and the flags, from the start and near the end of a struct sigaction."""
    action = ctypes.create_string_buffer(256)
    assert ctypes.CDLL(None).sigaction(number, None, action) == 0
    return action[:8], action[136:140]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGUSR2])
def test_a_native_handler_stays_in_place_and_its_signal_still_ends_a_fit(number, tmp_path):
    class Watching(Sliceable):
        def __getitem__(self, rows):
            during.add(disposition(number))
            return super().__getitem__(rows)

    X, _ = mixture()
    signal.signal(number, signal.default_int_handler)
    pythons, during = disposition(number), set()
    with open(tmp_path / "traceback", "w") as log:
        # Like polars' handler, this one does its own work and then calls Python's.
        faulthandler.register(number, log, all_threads=False, chain=True)
        try:
            native = disposition(number)
            icalib.FastICA().fit(Watching(X))
            assert during == {disposition(number)} == {native} != {pythons}
            interrupt(lambda: icalib.FuzzyCVarieties(**ENDLESS).fit(X), KeyboardInterrupt, number)
        finally:
            faulthandler.unregister(number)
    assert "Stack" in (tmp_path / "traceback").read_text()


def test_a_handler_that_is_installed_during_a_fit_stays():
    class Installing(Sliceable):
        def __getitem__(self, rows):
            if self.reads:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
            return super().__getitem__(rows)

    icalib.FastICA().fit(Installing(mixture()[0]))
    assert signal.getsignal(signal.SIGINT) is signal.SIG_IGN
