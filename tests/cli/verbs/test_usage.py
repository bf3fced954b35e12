"""The command line: its mistakes, help and manual."""

import re

import pytest
from driver import DATA, FILE, ROOT, USAGE, refusal, run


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
        ("fit mixed.csv --rotation infomax --contrast exp", USAGE, "belongs to --rotation fastica"),
        ("fit mixed.csv --rotation none --max-iter 5", USAGE, "whiten has no --max-iter"),
        ("fit mixed.csv --fuzziness 2", USAGE, "--projection fcv"),
        ("fit mixed.csv --rotation whiten", USAGE, "--rotation takes fastica|"),
        ("fit mixed.csv --projection infomax", USAGE, "--projection takes whiten|"),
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
    for verb in ["fit", "apply"]:
        own, library = run(f"{verb} --help").stdout.split("Options of the library")
        assert "--missing error|drop" in library
        for flag in re.findall(r"^  (--[\w-]+)", own, re.MULTILINE):
            assert f"`{flag}" in manual
