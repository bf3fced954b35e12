"""Tables as people and programs save them."""

import bz2
import gzip
import lzma
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import DATA, refusal, run, table

ROWS = 200


@pytest.fixture
def clean():
    values = np.random.default_rng(5).laplace(size=(ROWS, 3)) @ np.triu(np.ones((3, 3)))
    frame = pd.DataFrame((3 * values + 40).round(2), columns=list("abc"))
    frame.to_csv("clean.csv", index=False)
    return frame


def assert_reads_as_clean(name, flags=""):
    """A model fitted on either file gives the same components for the other."""
    run("fit clean.csv -o clean.ica")
    done = run(f"fit {name} {flags} -o m.ica")
    assert run("apply m.ica clean.csv").stdout == run(f"apply clean.ica {name}").stdout
    return done.stderr


def gzip_in_two_members(frame, name):
    text = Path("clean.csv").read_bytes()
    Path(name).write_bytes(gzip.compress(text[:999]) + gzip.compress(text[999:]))


SAVERS = {
    "numpy.txt": lambda frame, name: np.savetxt(name, frame, header="a b c"),
    "numpy.csv.gz": lambda frame, name: np.savetxt(name, frame, delimiter=",", header="a,b,c"),
    "unicode.txt": lambda frame, name: frame.to_csv(name, index=False, sep="\t", encoding="utf-16"),
    "shuffled.csv": lambda frame, name: frame.set_index(np.arange(ROWS) * 37 % 401).to_csv(name),
    "dated.csv": lambda frame, name: frame.set_index(pd.date_range(0, None, ROWS)).to_csv(name),
    "r.txt": lambda frame, name: frame.rename(str).to_csv(
        name, sep=" ", index_label=False, quoting=2
    ),
    "text.xls": lambda frame, name: frame.to_csv(name, index=False, sep="\t"),
    "members.gz": gzip_in_two_members,
}


@pytest.mark.parametrize("name", SAVERS)
def test_what_other_programs_save_reads_as_the_clean_file(clean, name):
    SAVERS[name](clean, name)
    assert_reads_as_clean(name)


STEPS = np.arange(ROWS)
UNEVEN = np.cumsum(1 + STEPS**2 % 7)


@pytest.mark.parametrize(
    "values",
    [STEPS + 1, -STEPS, (STEPS / 256).round(3), (STEPS / 256).round(2), np.float32(STEPS / 3)],
    ids=["rising", "falling", "rounded", "rounded-to-ties", "float32"],
)
def test_a_counter_is_left_out_unless_it_is_asked_for(clean, values):
    clean.assign(x=values).to_csv("counted.csv", index=False)
    assert 'left out "x"' in assert_reads_as_clean("counted.csv")
    for flags in ["--columns a,b,c,x", "--as-is"]:
        assert "4 variables" in run(f"fit counted.csv {flags}").stdout


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", pd.date_range("2024-01-01", periods=ROWS).strftime("%Y%m%d")),
        ("x", pd.date_range("2024-01-01", periods=ROWS, freq="7h").strftime("%Y%m%d%H%M")[::-1]),
        ("x", 1.7e9 + UNEVEN / 8),
        ("time", UNEVEN / 100),
        ("x", UNEVEN),
        ("x", pd.date_range("2024-01-01", periods=ROWS).strftime("%d%m%Y")),
        ("x", STEPS / 100 + (UNEVEN % 4) / 1000),
        ("time_s", STEPS % 50 / 250),
        ("x", STEPS * 37 % ROWS),
        ("index", STEPS * 37 % 401),
    ],
    ids=[
        "days",
        "minutes",
        "unix",
        "uneven",
        "filtered",
        "day-first",
        "jittered",
        "trials",
        "shuffled",
        "sampled",
    ],
)
def test_what_may_be_a_date_or_a_row_number_stops_the_fit(clean, name, values):
    clean.insert(0, name, values)
    clean.to_csv("timed.csv", index=False)
    assert f"--ignore {name}," in refusal("fit timed.csv", DATA)
    assert_reads_as_clean("timed.csv", f"--ignore {name}")


@pytest.mark.parametrize("seed", range(10))
def test_ordinary_tables_raise_no_doubt(seed):
    random = np.random.default_rng(seed)
    rows = [12, 30, 300][seed % 3]
    frame = pd.DataFrame(
        {
            "sorted": np.sort(random.normal(size=rows)).round(2),
            "age": random.integers(18, 100, rows),
            "price": random.choice([9.99, 19.99, 49.99, 99.99, 120], rows),
            "answer": random.integers(1, 6, rows),
            "bought": random.integers(0, 2, rows),
            "growth": (100 * 1.03 ** np.arange(rows)).round(1),
        }
    )
    frame.to_csv("plain.csv", index=False)
    done = run("fit plain.csv --dry-run")
    assert (done.stderr, done.stdout.count("variable")) == ("", 6)


def test_the_flag_in_the_message_skips_the_summaries(clean):
    labelled = pd.concat([clean, clean.agg(["sum", "mean", "min", "max"])])
    labelled.to_csv("summed.csv")
    flags = re.search(r"--footer \d+", refusal("fit summed.csv", DATA))[0]
    run(f"fit summed.csv {flags} -o m.ica")
    assert run("show m.ica").stdout == run("fit clean.csv").stdout


def test_a_model_remembers_its_marks_and_doubts_others(clean):
    clean.loc[[3, 70], "b"] = -999
    clean.to_csv("coded.csv", index=False)
    flags = re.search(r"--na \S+ --missing drop", refusal("fit coded.csv", DATA))[0]
    assert f"{ROWS - 2} rows" in run(f"fit coded.csv {flags} -o m.ica").stdout
    found = table("apply m.ica coded.csv --missing drop")
    assert np.flatnonzero(found.IC1.isna()).tolist() == [3, 70]
    clean.replace(-999, -9999).to_csv("other.csv", index=False)
    assert "--na -9999" in refusal("apply m.ica other.csv", DATA)


def test_a_model_remembers_its_units(clean):
    for name, sign in [("dollars", "$"), ("pounds", "£")]:
        clean.assign(a=sign + clean.a.astype(str)).to_csv(f"{name}.csv", index=False)
    assert_reads_as_clean("dollars.csv")
    assert "is in £, and the model was fitted in $" in refusal("apply m.ica pounds.csv", DATA)


def test_a_model_keeps_genotypes_apart(clean):
    genes = np.resize(["AA", "Aa", "aa", "Aa"], ROWS)
    clean.assign(g=genes).to_csv("genes.csv", index=False)
    run("fit genes.csv --criteria a --ridge 0 -o m.ica")
    x = pd.get_dummies(clean.assign(g=genes).drop(columns="a")).to_numpy(float)
    expected = x @ np.linalg.lstsq(x, clean.a, rcond=None)[0]
    np.testing.assert_allclose(table("apply m.ica genes.csv --predict").a, expected, atol=1e-8)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_table_can_come_through_a_pipe(clean, pack):
    piped = run(
        "fit -", input=pack(Path("clean.csv").read_bytes()).decode("latin-1"), encoding="latin-1"
    )
    assert piped.stdout == run("fit clean.csv", encoding="latin-1").stdout


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda packed: packed[:-200], "cut short"),
        (lambda packed: packed[:-8] + bytes(8), "damaged"),
        (lambda _: gzip.compress(b"a,b\n1," + b"2" * 70000), "limit of 65536 bytes"),
        (lambda _: gzip.compress(b"1," * 2**19) * 5000, "limit of 64 MiB"),
    ],
    ids=["cut", "checksum", "long-cell", "gigabytes"],
)
def test_gzip_is_checked_and_limited(clean, spoil, words):
    Path("t.csv.gz").write_bytes(spoil(gzip.compress(Path("clean.csv").read_bytes())))
    assert words in refusal("fit t.csv.gz", DATA)


def write_workbook(frame, name):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")


@pytest.mark.parametrize(
    ("name", "save", "words"),
    [
        ("t.xlsx", write_workbook, "Excel workbook.*CSV"),
        ("t.npy", lambda frame, name: np.save(name, frame), "NumPy array.*savetxt"),
        ("t.parquet", lambda _, name: Path(name).write_bytes(b"PAR1\x15\0"), "Parquet.*to_csv"),
        ("t.json", lambda frame, name: frame.to_json(name), "JSON.*to_csv"),
        ("t.csv", lambda _, name: Path(name).write_bytes(lzma.compress(b"1")), "xz"),
        ("t.csv", lambda _, name: Path(name).write_bytes(bz2.compress(b"1")), "bzip2"),
    ],
)
def test_another_format_is_named_with_the_way_to_convert_it(clean, name, save, words):
    save(clean, name)
    assert re.search(f"this is .*{words}", refusal(f"fit {name}", DATA))


def test_a_stray_category_is_pointed_out(shops):
    shops.loc[9, "sale"] = "Yse"
    shops.to_csv("stray.csv", index=False)
    done = run("fit stray.csv --ignore date --dry-run")
    assert '"sale" is "Yse" in only one row' in done.stderr
    assert re.search(r"day +variable, 7 categories", done.stdout)
