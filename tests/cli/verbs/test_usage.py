"""The command line: its mistakes, help and manual."""

import re

import pytest
from driver import DATA, FILE, ROOT, USAGE, refusal, run


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("mix", USAGE, "not fit, apply or show"),
        ("fit", USAGE, "usage: ica fit DATA"),
        ("fit mixed.csv --colour red", USAGE, "Unknown option --colour"),
        ("fit mixed.csv --clusters", USAGE, "Missing argument for --clusters"),
        ("fit mixed.csv --clusters 2.5", USAGE, "--clusters takes a whole number"),
        ("fit mixed.csv --contrast cube", USAGE, "kurtosis"),
        ("fit mixed.csv --projection rpca", USAGE, "needs --criteria"),
        ("fit mixed.csv --projection whiten --clusters 2", USAGE, "has no --clusters"),
        ("fit mixed.csv --rotation infomax --contrast exp", USAGE, "belongs to --rotation fastica"),
        ("fit mixed.csv --rotation none --max-iter 5", USAGE, "whiten has no --max-iter"),
        ("fit mixed.csv --fuzziness 2", USAGE, "--projection fcv"),
        ("fit mixed.csv --rotation whiten", USAGE, "--rotation takes fastica|"),
        ("fit mixed.csv --projection infomax", USAGE, "--projection takes whiten|"),
        ("fit mixed.csv --letter-case upper", USAGE, "takes ignore|keep"),
        ("fit mixed.csv --footer -1", USAGE, "--footer takes LINES"),
        ("fit mixed.csv --standardize=maybe", USAGE, "--standardize takes"),
        ("fit mixed.csv mixed.csv", USAGE, "only audio can come in several files"),
        ("fit mixed.csv -o report.txt", USAGE, "fit saves a model"),
        ("fit .", FILE, "Is a directory"),
        ("show m.ica --array r2", USAGE, "unmixing"),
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


def test_the_manual_has_every_flag_of_the_command():
    manual = (ROOT / "docs/command.md").read_text()
    for verb in ["fit", "apply", "show"]:
        own, _, library = run(f"{verb} --help").stdout.partition("Options of the library")
        assert ("--missing=error|drop" in library) == (verb != "show")
        for flag in re.findall(r"^  (?:-\w, )?(--[\w-]+)", own, re.MULTILINE):
            assert f"`{flag}" in manual


def test_a_switch_alone_does_not_take_a_file_for_its_value(sources):
    report = run("fit --standardize mixed.csv").stdout
    assert "--standardize=on" in report
    assert run("fit --standardize on mixed.csv").stdout == report
    assert "--standardize=off" in run("fit mixed.csv --standardize off").stdout


def test_the_help_has_every_flag_of_the_library_within_the_page():
    text = run("fit --help").stdout
    stages = re.findall(r"--(?:projection|rotation)=(\S+)", text)
    names = re.findall(r"^\| `(\w+)`", (ROOT / "docs/options.md").read_text(), re.MULTILINE)
    keys = [name for name in names if name.replace("_", "-") not in "|".join(stages).split("|")]
    assert len(keys) > 20
    assert [key for key in keys if f"  --{key.replace('_', '-')}=" not in text] == []
    assert max(map(len, text.splitlines())) <= 80
