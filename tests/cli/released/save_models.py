"""Saves models, their inputs and their answers with a released command.

    python save_models.py path/to/ica 1.1.0

Run it once for each release. What an earlier release saved is never written again.
"""

import os
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 60

# A model's name, the arguments that fit it, and those that apply it.
MODELS = [
    (
        "shops",
        "shops.csv --criteria A,B --ignore date --categorical till --clusters 2",
        ["shops.csv", "shops.csv --predict", "shops.csv --memberships", "shouted.csv --predict"],
    ),
    (
        "residual",
        "shops.csv --columns heat,rain,sale --criteria A --projection residual-pca",
        ["shops.csv", "shops.csv --remove 1"],
    ),
    (
        "chosen",
        "shops.csv --criteria A --ignore date,B --clusters choose",
        ["shops.csv --predict"],
    ),
    (
        "amica",
        "numpy.csv --rotation amica",
        ["numpy.csv --log-likelihood", "numpy.csv --information-reduction"],
    ),
    ("genotypes", "genotypes.csv", ["genotypes.csv"]),
    ("indexed", "indexed.csv --ignore day", ["indexed.csv"]),
    ("numpy", "numpy.csv", ["numpy.csv"]),
    ("marks", "marks.csv --na -999 --missing drop", ["marks.csv --missing drop"]),
    ("bare", "bare.txt --ignore 1", ["bare.txt"]),
    ("voices", "voices.wav", ["voices.wav", "voices.wav --remove 2"]),
]


def write_inputs(random):
    day = np.arange(ROWS) % 7
    shops = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=ROWS)})
    shops["day"] = np.take(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], day)
    shops["sale"] = random.choice(["Yes", "No"], ROWS)
    shops["till"] = random.choice([1, 2, 10], ROWS)
    shops["heat"], shops["rain"] = random.uniform(-1, 1, (2, ROWS))
    shops["A"] = 10 * (day >= 5) + 2 * shops.heat + 0.1 * random.normal(size=ROWS)
    shops["B"] = 10 * (day >= 5) - 2 * shops.rain + 0.1 * random.normal(size=ROWS)
    shops.round(dict.fromkeys(["heat", "rain", "A", "B"], 3)).to_csv("shops.csv", index=False)
    Path("shouted.csv").write_text(Path("shops.csv").read_text().upper())

    # The rest hold what a later release may read in another way when it fits.
    mixed = random.laplace(size=(ROWS, 2)) @ [[1, 0.4], [0.6, 1]]
    plain = pd.DataFrame(mixed.round(3), columns=["a", "b"])
    genotypes = plain.assign(gene=random.choice(["AA", "Aa", "aa", "BB"], ROWS))
    genotypes.to_csv("genotypes.csv", index=False)
    indexed = plain.assign(day=20240101 + np.arange(ROWS) // 2)
    indexed.set_index(np.cumsum(random.integers(1, 4, ROWS))).to_csv("indexed.csv")
    np.savetxt("numpy.csv", mixed, "%.3f", ",", header="a,b")
    marks = plain.assign(answer=random.choice(["Yes", "?", "-", "#1"], ROWS))
    marks.loc[[7, 30], "b"] = -999
    marks[["answer", "a", "b"]].to_csv("marks.csv", index=False)
    np.savetxt("bare.txt", np.c_[np.arange(ROWS), mixed], "%.3f")
    with wave.open("voices.wav", "wb") as file:
        file.setparams((2, 2, 8000, 0, "NONE", ""))
        file.writeframes((2000 * mixed).astype("<i2").tobytes())


def main(command, release):
    def ica(line):
        return subprocess.run([command, *line.split()], stdout=subprocess.PIPE, check=True).stdout

    folder = Path(__file__).parent / release
    folder.mkdir()
    os.chdir(folder)
    write_inputs(np.random.default_rng(0))
    with open("answers.txt", "w") as index:
        for name, fit, uses in MODELS:
            Path(f"{name}.report").write_bytes(ica(f"fit {fit} -o {name}.ica"))
            for number, use in enumerate(uses, 1):
                Path(f"{name}.{number}.out").write_bytes(ica(f"apply {name}.ica {use}"))
                print(f"{name}.{number}.out: apply {name}.ica {use}", file=index)


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), sys.argv[2])
