import numpy as np
import pandas as pd
import pytest
from driver import DAYS, MIXING


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sources():
    values = np.random.default_rng(1).laplace(size=(3000, 3))
    pd.DataFrame(values @ MIXING.T, columns=list("abc")).to_csv("mixed.csv", index=False)
    return values


@pytest.fixture
def months():
    """Two files of days on which a price's effect flips at weekends; the second lacks most days."""
    random = np.random.default_rng(4)
    frames = []
    for name, days in [("march", range(7)), ("april", [6, 0, 5])]:
        day = np.resize(days, 700)
        sign = np.where(day >= 5, 1, -1)
        price, heat = random.uniform(3, 7, len(day)), random.uniform(10, 30, len(day))
        frame = pd.DataFrame({"day": day, "price": price, "heat": heat})
        frame["A"] = 200 + 20 * sign * (price - 5) + 5 * random.normal(size=len(day))
        frame["B"] = 100 - 3 * sign * (heat - 20) + 3 * random.normal(size=len(day))
        frame.to_csv(f"{name}.csv", index=False)
        frames.append(frame)
    return frames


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
