"""ica fit --like: the same fit on new rows, started from an earlier model."""

import numpy as np
import pytest
from driver import DATA, MARCH, USAGE, correlations, refusal, run, table

import icalib


def test_clusters_and_components_keep_their_places_though_categories_are_gone(months):
    run(f"{MARCH} --clusters choose -o march.ica")
    april = months[1]
    april[april.columns[::-1]].to_csv("april.csv", index=False)
    run("fit april.csv --like march.ica -o april.ica")
    weekend = table("apply april.ica april.csv --memberships").cluster2 > 0.5
    assert (weekend == (april.day >= 5)).all()
    for cluster, own in [(1, ~weekend), (2, weekend)]:
        old, new = (
            table(f"apply {m}.ica april.csv --cluster {cluster}") for m in ("march", "april")
        )
        assert correlations(old[own], new[own]).diagonal().min() > 0.9
    assert len(table("apply april.ica march.csv")) == len(months[0])


def test_options_weights_and_marks_carry_over_unless_given(months):
    for name, frame in zip(("march", "april"), months, strict=True):
        frame = frame.assign(n=1 + frame.index**2 % 3, heat=frame.heat.mask(frame.index == 1))
        frame.to_csv(f"{name}.csv", index=False, na_rep="lost")
    flags = "--ridge 0.1 --contrast exp --weights n --na lost --missing drop"
    run(f"{MARCH} {flags} -o march.ica")
    run("fit april.csv --like march.ica --contrast kurtosis -o april.ica")
    old, new = (icalib.Model.load(f"{name}.ica") for name in ("march", "april"))
    assert new.options["rpca"].items() >= {"ridge": "0.1", "missing": "drop"}.items()
    assert new.options["fastica"] == old.options["fastica"] | {"contrast": "kurtosis"}
    assert new["size"].item() == pytest.approx(frame.n.drop(1).sum())
    again = f"{MARCH.replace('march', 'april')} {flags} --like march.ica --contrast kurtosis"
    assert run(again).stdout == run("show april.ica").stdout


def test_a_model_without_names_takes_those_of_the_file(sources):
    icalib.fit("infomax", np.loadtxt("mixed.csv", delimiter=",", skiprows=1)).save("bare.ica")
    assert "--rotation infomax" in run("fit mixed.csv --like bare.ica -o m.ica").stdout
    assert icalib.Model.load("m.ica").names == list("abc")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--criteria A", '--criteria and the model differ on column "B"'),
        ("--columns price,heat", '--columns and the model differ on column "day"'),
        ("--categorical heat", '--categorical and the model differ on column "heat"'),
        ("--weights heat", '--weights and the model differ on column "heat"'),
        ("--rotation infomax", "the model's own stages"),
        ("--letter-case keep", "the model's own --letter-case"),
        ("--clusters 3", "keeps the model's 2"),
        ("-o march.ica", "input"),
    ],
)
def test_flags_that_would_make_another_model_are_refused(months, flags, message):
    run(f"{MARCH} --clusters 2 --folds 0 -o march.ica")
    assert message in refusal(f"fit april.csv --like march.ica {flags}", USAGE)


def test_a_new_category_is_named(months):
    run("fit april.csv --criteria A,B --categorical day -o april.ica")
    assert "not fitted on" in refusal("fit march.csv --like april.ica", DATA)
