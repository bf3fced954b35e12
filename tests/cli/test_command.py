"""Drives the program that ./run builds, or $ICA_COMMAND, on generated tables and recordings."""

import contextlib
import io
import os
import pty
import re
import resource
import signal
import subprocess
import wave
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import icalib

ROOT = Path(__file__).parents[2]
ICA = os.path.abspath(os.environ.get("ICA_COMMAND", ROOT / "build/release/cli/ica"))
USAGE, DATA, FILE = 2, 3, 4
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
MIXING = np.array([[1, 0.6, 0.3], [0.5, 1, -0.4], [-0.2, 0.7, 1]])
SHOPS = "fit shops.csv --criteria A,B --ignore date"
ENDLESS = "fit mixed.csv --algorithm symmetric --tol 0 --max-iter 1000000000 -o m.ica"


def run(line, status=0, **options):
    done = subprocess.run([ICA, *line.split()], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done


def refusal(line, status):
    done = run(line, status)
    assert done.stdout == ""
    return done.stderr


def table(line):
    return pd.read_csv(io.StringIO(run(line).stdout))


def report_row(report, label):
    cells = re.search(rf"^{label} +(.*)$", report, re.MULTILINE)[1].split()
    return np.array([np.nan if cell == "—" else float(cell) for cell in cells])


def correlations(a, b):
    return np.corrcoef(np.transpose(a), np.transpose(b))[: a.shape[1], a.shape[1] :]


def write_wav(path, samples):
    with wave.open(path, "wb") as file:
        file.setparams((samples.shape[1], 2, 8000, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


def read_wav(path):
    with wave.open(path) as file:
        assert file.getframerate() == 8000
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
        return samples.reshape(-1, file.getnchannels()).astype(float)


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sources():
    values = np.random.default_rng(1).laplace(size=(3000, 3))
    pd.DataFrame(values @ MIXING.T, columns=list("abc")).to_csv("mixed.csv", index=False)
    return values


@pytest.fixture
def shops():
    random = np.random.default_rng(2)
    day = np.arange(350) % 7
    frame = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=len(day))})
    frame["day"] = np.take(DAYS, day)
    frame["sale"] = random.choice(["Yes", "No"], len(day))
    frame["heat"], frame["rain"] = random.uniform(-1, 1, (2, len(day)))
    noise = 0.1 * random.normal(size=(2, len(day)))
    frame["A"] = 10 * (day >= 5) + 2 * frame.heat + noise[0]
    frame["B"] = 10 * (day >= 5) - 2 * frame.rain + (frame.sale == "Yes") + noise[1]
    frame.to_csv("shops.csv", index=False)
    return frame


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


def test_the_report_has_the_figures_of_the_components(shops):
    report = run(f"{SHOPS} -o m.ica").stdout
    found = table("apply m.ica shops.csv").to_numpy()
    columns = {"heat": shops.heat, "day=Sun": shops.day == "Sun", "B": shops.B}
    for label, values in columns.items():
        expected = correlations(values.to_numpy(float)[:, None], found)[0]
        np.testing.assert_allclose(report_row(report, label), expected, atol=0.0051)
    np.testing.assert_allclose(report_row(report, "kurtosis"), (found**4).mean(0) - 3, atol=0.0051)
    assert report_row(report, "stability").min() > 0.9
    assert "best of 8 starts" in report


def test_a_variable_that_is_constant_in_a_cluster_has_dashes(shops):
    report = run(f"{SHOPS} --clusters 2").stdout
    assert "sizes 250.0 and 100.0" in report
    assert np.isnan(report_row(report, "day=Sun")).tolist() == [True, True, False, False]
    assert np.isnan(report_row(report, "day=Mon")).tolist() == [False, False, True, True]
    assert report_row(report.split("Means in each cluster")[1], "day=Sun").tolist() == [0, 0.5]


def test_warnings_name_the_components(sources):
    sources[:, :2] = np.random.default_rng(3).normal(size=(len(sources), 2))
    np.savetxt("gaussian.txt", sources * [1, 2, 9])
    assert "No warnings." in run("fit mixed.csv").stdout
    assert re.search(r"Warnings.*Gaussian.*IC2,\s+IC3", run("fit gaussian.txt").stdout, re.DOTALL)


def test_predictions_are_least_squares_and_need_no_criteria(shops):
    report = run(f"{SHOPS} -o m.ica").stdout
    shops.assign(A="", B="?").to_csv("future.csv", index=False)
    x = pd.get_dummies(shops[["day", "sale", "heat", "rain"]]).to_numpy(float)
    expected = x @ np.linalg.lstsq(x, shops[["A", "B"]], rcond=None)[0]
    predicted = table("apply m.ica future.csv --predict")
    np.testing.assert_allclose(predicted[["A", "B"]], expected, atol=1e-8)
    assert f"A {1 - np.var(shops.A - predicted.A) / np.var(shops.A):.3f}" in report


def test_apply_matches_columns_and_categories_by_name(shops):
    run(f"{SHOPS} --clusters 2 -o m.ica")
    other = shops.iloc[[5, 3], ::-1].rename(columns=lambda name: f" {name.upper()}")
    other[" DAY"] = other[" DAY"].str.lower()
    other.to_csv("other.csv", index=False, sep=";", decimal=",")
    for flags in ["", "--cluster 2", "--memberships", "--predict", "--remove 1 --cluster 2"]:
        expected = table(f"apply m.ica shops.csv {flags}").iloc[[5, 3]]
        np.testing.assert_allclose(table(f"apply m.ica other.csv {flags}"), expected, atol=1e-12)


def test_apply_names_an_unseen_category_and_an_absent_column(shops):
    run(f"{SHOPS} -o m.ica")
    shops.replace("Wed", "Wen").to_csv("unseen.csv", index=False)
    assert 'line 4, column "day": "Wen"' in refusal("apply m.ica unseen.csv", DATA)
    shops.drop(columns="rain").to_csv("absent.csv", index=False)
    assert 'no column "rain"' in refusal("apply m.ica absent.csv", DATA)


def test_columns_without_names_are_never_taken_from_the_wrong_place(sources):
    time = np.arange(len(sources))
    np.savetxt("timed.txt", np.c_[time, sources])
    np.savetxt("bare.txt", sources)
    run("fit timed.txt --ignore 1 -o timed.ica")
    run("fit bare.txt -o bare.ica")
    expected = run("apply bare.ica bare.txt").stdout
    assert "has 4 columns" in refusal("apply bare.ica timed.txt", DATA)
    for line in ["timed.ica timed.txt", "timed.ica bare.txt", "bare.ica timed.txt --ignore 1"]:
        assert run(f"apply {line}").stdout == expected


def test_remove_counts_components_as_the_report_does(sources):
    run("fit mixed.csv -o m.ica")
    found, cleaned = table("apply m.ica mixed.csv"), table("apply m.ica mixed.csv --remove 1,3")
    assert list(cleaned) == ["a", "b", "c"]
    np.testing.assert_allclose(abs(correlations(cleaned, found)), [[0, 1, 0]] * 3, atol=1e-6)


def test_weights_equal_repeated_rows(shops):
    shops["n"] = 1 + np.arange(len(shops)) ** 2 % 3
    shops.to_csv("weighted.csv", index=False)
    shops.loc[shops.index.repeat(shops.n)].to_csv("repeated.csv", index=False)
    flags = "--columns heat,rain --criteria A,B"
    run(f"fit weighted.csv {flags} --weights n -o w.ica")
    run(f"fit repeated.csv {flags} -o r.ica")
    weighted, repeated = (table(f"apply {name}.ica shops.csv --predict") for name in "wr")
    np.testing.assert_allclose(weighted, repeated, atol=1e-9)


def test_dropped_rows_keep_their_place_in_the_output(shops):
    shops.loc[2, "heat"] = np.nan
    shops.to_csv("shops.csv", index=False)
    assert 'line 4, column "heat"' in refusal(SHOPS, DATA)
    assert "349 rows" in run(f"{SHOPS} --missing drop -o m.ica").stdout
    found = table("apply m.ica shops.csv --missing drop")
    assert len(found) == len(shops)
    assert np.flatnonzero(found.IC1.isna()).tolist() == [2]


def test_a_start_comes_from_a_table(sources):
    np.savetxt("start.csv", np.eye(3), delimiter=",")
    run("fit mixed.csv --initial-rotation start.csv --max-iter 0 -o start.ica")
    run("fit mixed.csv --rotation none -o white.ica")
    start, white = (table(f"apply {name}.ica mixed.csv") for name in ["start", "white"])
    np.testing.assert_allclose(start, white, atol=1e-5)


def test_a_table_can_come_through_a_pipe(sources):
    piped = run("fit -", input=Path("mixed.csv").read_text())
    assert piped.stdout == run("fit mixed.csv").stdout


def test_a_row_counter_and_a_stray_category_are_pointed_out(shops):
    shops.loc[9, "sale"] = "Yse"
    shops.to_csv("counted.csv", index_label="number")
    done = run("fit counted.csv --ignore date --dry-run")
    assert "--ignore number" in done.stderr
    assert '"sale" is "Yse" in only one row' in done.stderr
    assert re.search(r"day +variable, 7 categories", done.stdout)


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


@pytest.mark.parametrize("named", [False, True])
def test_a_model_from_python_can_be_shown_and_applied(sources, named):
    frame = pd.read_csv("mixed.csv")
    x = frame if named else frame.to_numpy()
    estimator = icalib.FastICA().fit(x)
    estimator.save("m.ica")
    (frame.iloc[:, ::-1] if named else frame).to_csv("new.csv", index=False)
    np.testing.assert_allclose(table("apply m.ica new.csv"), estimator.transform(x), atol=1e-12)
    shown = report_row(run("show m.ica").stdout, "b" if named else "x2")
    np.testing.assert_allclose(shown, estimator.mixing_[1], rtol=0.006)
    frame.assign(d=1).to_csv("wide.csv", index=False)
    run("apply m.ica wide.csv", 0 if named else DATA)


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("mix", USAGE, "not fit, apply or show"),
        ("fit", USAGE, "usage: ica fit DATA"),
        ("fit mixed.csv --colour red", USAGE, "--colour is not a flag"),
        ("fit mixed.csv --clusters", USAGE, "--clusters needs a value"),
        ("fit mixed.csv --clusters 2.5", USAGE, "--clusters takes a whole number"),
        ("fit mixed.csv --contrast cube", USAGE, "kurtosis"),
        ("fit mixed.csv --projection rpca", USAGE, "needs --criteria"),
        ("fit mixed.csv --projection whiten --clusters 2", USAGE, "has no --clusters"),
        ("fit mixed.csv --criteria a --ignore A", USAGE, "both --criteria and --ignore"),
        ("fit mixed.csv -o voices.wav", USAGE, "fit saves a model"),
        ("apply m.ica mixed.csv -o mixed.csv", USAGE, "is an input"),
        ("fit nothing.csv", FILE, "nothing.csv"),
        ("fit nothing.wav", FILE, "nothing.wav"),
        ("fit mixed.csv -o nowhere/m.ica", FILE, "cannot write nowhere/m.ica"),
        ("fit m.ica", DATA, "not a table"),
        ("show mixed.csv", DATA, "model"),
        ("apply m.ica mixed.csv --remove 0", USAGE, "from 1 to 3"),
        ("apply m.ica mixed.csv --remove 1,1", USAGE, "IC1 twice"),
        ("apply m.ica mixed.csv --predict", USAGE, "--criteria"),
        ("apply m.ica mixed.csv -o out.wav", USAGE, "no sample rate"),
    ],
)
def test_a_mistake_gets_its_exit_code_and_its_cause(sources, line, status, words):
    run("fit mixed.csv -o m.ica")
    assert words in refusal(line, status)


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


def test_the_manual_has_every_flag_of_the_command():
    manual = (ROOT / "docs/command.md").read_text()
    for verb in ["fit", "apply"]:
        own, library = run(f"{verb} --help").stdout.split("Options of the library")
        assert "--missing error|drop" in library
        for flag in re.findall(r"^  (--[\w-]+)", own, re.MULTILINE):
            assert f"`{flag}" in manual
