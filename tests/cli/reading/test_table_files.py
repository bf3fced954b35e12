"""Tables as people and programs save them."""

import re
from pathlib import Path

from driver import run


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
