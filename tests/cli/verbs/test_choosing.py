"""ica fit: a consensus, the choice of the components, SOBI and JADE, and a mixture with delays."""

import numpy as np
import pytest
from driver import MIXING, USAGE, correlations, refusal, report_row, run, table, write_wav
from scipy.signal import lfilter


@pytest.fixture
def noisy():
    random = np.random.default_rng(0)
    values = random.laplace(size=(2000, 3))
    rows = values @ random.normal(size=(3, 8)) + 0.1 * random.normal(size=(2000, 8))
    np.savetxt("noisy.txt", rows)
    return values


def test_a_consensus_keeps_the_sources_and_reports_their_recurrence(noisy):
    report = run("fit noisy.txt --consensus -o m.ica").stdout
    assert list(report_row(report, "recurrence")) == [1, 1, 1]
    assert "--restarts" not in report
    assert abs(correlations(noisy, table("apply m.ica noisy.txt"))).max(axis=1).min() > 0.98


def test_in_noise_nothing_recurs():
    np.savetxt("noise.txt", np.random.default_rng(1).normal(size=(1000, 5)))
    assert "Nothing recurs" in run("fit noise.txt --consensus -o m.ica").stdout


@pytest.mark.parametrize("rule", ["mle", "stable", "0.99"])
def test_each_rule_finds_the_planted_order(noisy, rule):
    assert "order 3 chosen" in run(f"fit noisy.txt --components {rule} -o m.ica").stdout
    assert table("apply m.ica noisy.txt").shape == noisy.shape


def test_a_clustering_takes_no_rule(noisy):
    assert "only whitening" in refusal("fit noisy.txt --clusters 2 --components mle", USAGE)


def test_the_advice_on_gaussian_sources_names_sobi_which_separates_them():
    random = np.random.default_rng(2)
    values = np.transpose(
        [lfilter([1], [1, -a], random.normal(size=9000)) for a in (0.9, 0.4, -0.5)]
    )
    np.savetxt("smooth.txt", values @ MIXING.T)
    assert "SOBI" in run("fit smooth.txt").stdout
    assert "No warnings" in run("fit smooth.txt --rotation sobi --lags 5 -o m.ica").stdout
    assert abs(correlations(values, table("apply m.ica smooth.txt"))).max(axis=1).min() > 0.995


def test_jade_recovers_the_sources(sources):
    run("fit mixed.csv --rotation jade -o m.ica")
    assert abs(correlations(sources, table("apply m.ica mixed.csv"))).max(axis=1).min() > 0.99


def test_a_recording_with_delays_is_called_so():
    sounds = lfilter([1], [1, -0.6], np.random.default_rng(3).laplace(size=(16000, 2)), axis=0)
    write_wav("room.wav", 1000 * (sounds + 0.7 * np.roll(sounds[:, ::-1], 9, axis=0)))
    assert "delays or echoes" in run("fit room.wav").stdout
