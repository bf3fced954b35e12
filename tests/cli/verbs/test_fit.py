"""ica fit: its methods, and the columns and starts that it takes."""

import contextlib
import os
import pty
import re
import signal
import subprocess

import numpy as np
import pytest
from driver import (
    ENDLESS,
    ICA,
    correlations,
    run,
    table,
)


@pytest.mark.parametrize(
    "flags",
    ["", "--rotation infomax", "--rotation nonlinear-pca", "--whitening oja", "--standardize on"],
)
def test_each_rotation_recovers_the_sources(sources, flags):
    run(f"fit {flags} mixed.csv -o m.ica")
    found = table("apply m.ica mixed.csv")
    assert list(found) == ["IC1", "IC2", "IC3"]
    assert abs(correlations(sources, found)).max(axis=1).min() > 0.99


@pytest.mark.parametrize(
    ("flags", "projection"),
    [
        ("", "whiten"),
        ("--clusters 1", "whiten"),
        ("--clusters 2", "fcv"),
        ("--clusters 2 --components 0 --fuzzifier 2", "fcv"),
        ("--criteria A,B", "rpca"),
        ("--criteria A,B --clusters 2", "local-rpca"),
        ("--criteria A,B --clusters 2 --projection fcv", "fcv"),
        ("--criteria A,B --projection residual-pca --rotation none", "residual-pca"),
    ],
)
def test_fit_names_its_method_and_show_repeats_its_report(shops, flags, projection):
    report = run(f"fit shops.csv --ignore date {flags} -o m.ica").stdout
    assert f"--projection {projection} " in report
    assert run("show m.ica").stdout == report
    assert max(map(len, report.splitlines())) <= 80
    memberships = table("apply m.ica shops.csv --memberships")
    np.testing.assert_allclose(memberships.sum(axis=1), np.ones(len(shops)))


def test_weights_equal_repeated_rows(shops):
    shops["n"] = 1 + np.arange(len(shops)) ** 2 % 3
    shops.to_csv("weighted.csv", index=False)
    shops.loc[shops.index.repeat(shops.n)].to_csv("repeated.csv", index=False)
    flags = "--columns heat,rain --criteria A,B"
    run(f"fit weighted.csv {flags} --weights n -o w.ica")
    run(f"fit repeated.csv {flags} -o r.ica")
    weighted, repeated = (table(f"apply {name}.ica shops.csv --predict") for name in "wr")
    np.testing.assert_allclose(weighted, repeated, atol=1e-9)


def test_a_start_comes_from_a_table(sources):
    np.savetxt("start.csv", np.eye(3), delimiter=",")
    run("fit mixed.csv --initial-rotation start.csv --max-iter 0 -o start.ica")
    run("fit mixed.csv --rotation none -o white.ica")
    start, white = (table(f"apply {name}.ica mixed.csv") for name in ["start", "white"])
    np.testing.assert_allclose(start, white, atol=1e-5)


def test_a_long_fit_shows_a_bar_on_a_terminal_and_can_be_interrupted(sources):
    def start(stream):
        # The alarm ends the test if the bar never comes.
        return subprocess.Popen(
            [ICA, *ENDLESS.split()], stderr=stream, preexec_fn=lambda: signal.alarm(60)
        )

    screen, terminal = pty.openpty()
    with contextlib.ExitStack() as stack:
        quiet = stack.enter_context(start(subprocess.PIPE))
        shown = stack.enter_context(start(terminal))
        stack.callback(quiet.terminate)
        stack.callback(shown.terminate)
        os.close(terminal)
        seen = stack.enter_context(open(screen, "rb")).read(400)
        quiet.terminate()
        assert quiet.stderr.read() == b""
    assert re.search(rb"\rfastica +\[[# ]+\] +\d+%", seen)
    assert os.listdir() == ["mixed.csv"]
