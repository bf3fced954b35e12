"""The files that the command writes."""

import gzip
import os
import resource
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from driver import FILE, MIXING, USAGE, correlations, read_wav, refusal, run, table, write_wav


def test_names_stay_text_in_a_spreadsheet_and_on_a_terminal(sources):
    names = ["=1+1", '-a,"b"', "\x1b[2J@c"]
    pd.DataFrame(sources, columns=names).to_csv("names.csv", index=False)
    assert "\x1b" not in run("fit names.csv -o m.ica").stdout
    assert list(table("apply m.ica names.csv --remove 1")) == ["'=1+1", '\'-a,"b"', "[2J@c"]


def test_separated_audio_is_loud_and_does_not_clip(sources):
    write_wav("mixed.wav", 300 * sources @ MIXING.T)
    run("fit mixed.wav -o m.ica")
    run("apply m.ica mixed.wav -o voices.wav")
    voices = read_wav("voices.wav")
    np.testing.assert_allclose(abs(voices).max(axis=0), 0.9 * 32768, atol=1)
    assert abs(correlations(sources, voices)).max(axis=1).min() > 0.99


@pytest.mark.parametrize(("scale", "lowered"), [(1000, False), (20000, True)])
def test_cleaned_audio_keeps_its_level_unless_it_would_clip(scale, lowered):
    values = np.random.default_rng(4).uniform(-1, 1, (4000, 2))
    values[0] = 3, -3  # The sources cancel here, so either one alone is louder than the mixture.
    write_wav("mixed.wav", scale * values @ np.array([[1, 0.6], [0.6, 1]]))
    run("fit mixed.wav -o m.ica")
    done = run("apply m.ica mixed.wav --remove 1 -o clean.wav")
    exact = 32768 * table("apply m.ica mixed.wav --remove 1").to_numpy()
    gain = 0.9 * 32768 / abs(exact).max() if lowered else 1
    assert ("lowered the level" in done.stderr) == lowered
    np.testing.assert_allclose(read_wav("clean.wav"), gain * exact, atol=1)


def test_a_failed_run_leaves_the_output_as_it_was(sources):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    write_wav("mixed.wav", 300 * sources)
    run("fit mixed.csv -o m.ica")
    for name in ["old", "old.wav"]:
        Path(name).write_text("precious")
    before = set(os.listdir())
    run("fit mixed.csv --clusters 2 --components 3 -o old", USAGE)
    for line in ["fit mixed.csv -o old", "apply m.ica mixed.csv -o old"]:
        run(line, FILE, preexec_fn=limit_file_size)
    run("apply m.ica mixed.wav -o old.wav", FILE, preexec_fn=limit_file_size)
    assert Path("old").read_text() == Path("old.wav").read_text() == "precious"
    assert set(os.listdir()) == before


def test_an_output_keeps_its_link_and_its_permissions(sources):
    Path("private").touch(mode=0o640)
    Path("link").symlink_to("private")
    report = run("fit mixed.csv -o link").stdout
    assert run("show private").stdout == report
    assert Path("private").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", ["o.flac", "o.wav", "o.aiff", "o.caf", "o.csv", "o.tsv.gz"])
def test_a_write_that_fails_near_its_end_keeps_the_old_file(sources, name):
    write_wav("mixed.wav", 300 * sources)
    run("fit mixed.wav -o m.ica")
    run(f"apply m.ica mixed.wav -o {name}")
    size = Path(name).stat().st_size
    Path(name).write_text("precious")
    for room in [size - 1, size - 2000]:

        def limit(room=room):
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        assert "too large" in run(f"apply m.ica mixed.wav -o {name}", FILE, preexec_fn=limit).stderr
        assert Path(name).read_text() == "precious"


def test_an_output_is_what_its_extension_says(sources):
    write_wav("mixed.wav", 300 * sources)
    run("fit mixed.wav -o m.ica")
    text = run("apply m.ica mixed.wav").stdout
    for name in ["o.TSV", "o.csv.gz", "o.out", "o.wav", "o.flac"]:
        run(f"apply m.ica mixed.wav -o {name}")
    assert Path("o.TSV").read_text() == text.replace(",", "\t")
    assert (
        gzip.decompress(Path("o.csv.gz").read_bytes()).decode() == Path("o.out").read_text() == text
    )
    assert soundfile.info("o.flac").format == "FLAC"
    np.testing.assert_allclose(
        soundfile.read("o.flac", dtype="int16")[0], read_wav("o.wav"), atol=1
    )
    for name in [
        "o.xlsx",
        "o.parquet",
        "o.npy",
        "o.json",
        "o.edf",
        "o.csv.xz",
        "o.wav.gz",
        "m.ica",
    ]:
        assert "format that its name says" in refusal(f"apply m.ica mixed.wav -o {name}", USAGE)
