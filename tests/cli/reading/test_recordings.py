"""Audio, EDF and BDF, written by other programs."""

import re
from pathlib import Path

import numpy as np
import pyedflib
import pytest
import soundfile
from driver import DATA, MIXING, correlations, read_wav, refusal, run, table, write_wav

LABELS = ["Fp1", "Cz", "O2"]
RATE = 100


@pytest.mark.parametrize("kind", ["wav", "aiff", "au", "caf", "w64", "rf64", "flac", "ogg", "mp3"])
def test_a_recording_that_is_cut_short_stops_the_run(kind):
    values = np.random.default_rng(6).laplace(size=(40000, 2)) / 20
    soundfile.write(f"whole.{kind}", values, 16000)
    done = run(f"fit whole.{kind} --dry-run")
    assert (done.stderr, done.stdout.split()[0]) == ("", "40000")
    whole = Path(f"whole.{kind}").read_bytes()
    for size in [len(whole) // 2, len(whole) - 2000]:
        Path(f"cut.{kind}").write_bytes(whole[:size])
        assert "cut short" in refusal(f"fit cut.{kind}", DATA)
    assert "cut short" in run(f"fit cut.{kind} --as-is").stderr


@pytest.mark.parametrize("size", [0xFFFFFFFF, 0x7FFFF000])
def test_a_recording_that_came_down_a_pipe_is_whole(sources, size):
    write_wav("piped.wav", 300 * sources)
    data = bytearray(Path("piped.wav").read_bytes())
    data[4:8] = data[40:44] = size.to_bytes(4, "little")
    Path("piped.wav").write_bytes(data)
    assert "3000 rows" in run("fit piped.wav").stdout


def test_a_file_for_each_microphone_is_one_recording(sources):
    mixed = 300 * sources @ MIXING.T
    write_wav("all.wav", mixed)
    write_wav("a.wav", mixed[:, :1])
    write_wav("bc.wav", mixed[:, 1:])
    assert run("fit a.wav bc.wav -o m.ica").stdout == run("fit all.wav").stdout
    assert run("apply m.ica a.wav bc.wav").stdout == run("apply m.ica all.wav").stdout
    run("apply m.ica a.wav bc.wav -o voices.wav")
    assert abs(correlations(sources, read_wav("voices.wav"))).max(axis=1).min() > 0.99

    write_wav("short.wav", mixed[:2500, :1])
    assert "short.wav has 2500 frames" in refusal("fit bc.wav short.wav", DATA)
    for files in ["bc.wav short.wav", "short.wav bc.wav"]:
        assert "2500 rows" in run(f"fit {files} --as-is").stdout
    soundfile.write("fast.wav", sources[:, 0] / 20, 16000)
    assert "16000 Hz" in refusal("fit bc.wav fast.wav", DATA)


def write_edf(name, signals, unit="uV"):
    """`signals` maps labels to samples, for 30 seconds. Returns them as the file holds them."""
    most = 2**23 - 1 if name.endswith("bdf") else 2**15 - 1
    headers = [
        pyedflib.highlevel.make_signal_header(label, unit, len(values) / 30, -150, 250, -most, most)
        for label, values in signals.items()
    ]
    pyedflib.highlevel.write_edf(name, [np.array(values) for values in signals.values()], headers)
    return pyedflib.highlevel.read_edf(name)[0]


@pytest.fixture
def eeg(sources):
    return dict(zip(LABELS, 5 * MIXING @ sources.T, strict=True))


@pytest.mark.parametrize("name", ["eeg.edf", "eeg.bdf"])
def test_signals_have_their_labels_and_physical_values(eeg, name):
    held = write_edf(name, eeg | {"Status": np.arange(30.0 * RATE) % 2})[:3].T
    assert re.search(r"Cz +variable, in uV", run(f"fit {name} --dry-run").stdout)
    assert 'left out "Status"' in run(f"fit {name} -o m.ica").stderr
    parts = [table(f"apply m.ica {name} --remove {which}") for which in ["1", "2,3"]]
    assert list(parts[0]) == LABELS
    np.testing.assert_allclose(sum(parts) - held.mean(axis=0), held, atol=1e-9)


def test_signals_must_agree_in_rate_and_with_the_model_in_unit(eeg):
    write_edf("slow.edf", {"Pulse": np.arange(30.0)} | eeg)
    assert "--ignore Pulse leaves those at 100 Hz" in refusal("fit slow.edf", DATA)
    run("fit slow.edf --ignore Pulse -o m.ica")
    write_edf("milli.edf", eeg, "mV")
    assert "is in mV, and the model was fitted in uV" in refusal("apply m.ica milli.edf", DATA)


def spoiled(eeg, offset, text):
    write_edf("good.edf", eeg)
    data = bytearray(Path("good.edf").read_bytes())
    data[offset : offset + len(text)] = text
    Path("odd.edf").write_bytes(data)


# With the annotations there are four signals.
@pytest.mark.parametrize(
    ("offset", "text"),
    [
        (8, b"J\xfcrgen"),
        (168, b"1/2/2024"),
        (236, b"-1"),
        (256 + 4 * 96, b"\xb5V"),
        (256 + 4 * 136 + 3 * 80, b"HP:0Hz"),
    ],
    ids=["patient", "date", "uncounted", "micro", "filtered-annotations"],
)
def test_a_flaw_that_does_not_touch_the_samples_makes_no_difference(eeg, offset, text):
    spoiled(eeg, offset, text)
    run("fit good.edf -o m.ica")
    assert run("apply m.ica odd.edf").stdout == run("apply m.ica good.edf").stdout


@pytest.mark.parametrize(
    ("offset", "text", "words"),
    [
        (0, b"a,b", "does not begin with an EDF"),
        (192, b"EDF+D", "gaps in time"),
        (236, b"31", "cut short, with 30 of its 31 records"),
        (236, b"29", "longer than its header says"),
        (256 + 4 * 104, b"250 ", "a range, rate or size"),
    ],
)
def test_a_refused_file_gets_the_reason(eeg, offset, text, words):
    spoiled(eeg, offset, text)
    assert words in refusal("fit odd.edf", DATA)


def test_the_whole_records_of_a_cut_file_can_be_taken(eeg):
    write_edf("cut.edf", eeg)
    Path("cut.edf").write_bytes(Path("cut.edf").read_bytes()[:-100])
    assert "cut short" in refusal("fit cut.edf", DATA)
    assert f"{29 * RATE} rows" in run("fit cut.edf --as-is").stdout
