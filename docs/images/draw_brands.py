"""Draws brands.png from a generated survey: python docs/images/draw_brands.py"""

from pathlib import Path

import numpy as np

import icalib.plot

RESPONDENTS = 831
USES = {"A": 4, "B": 4, "C": 3, "D": 2, "E": 2, "F": 1, "G": 4}
SHARES = np.array([0.08, 0.13, 0.10, 0.12, 0.12, 0.04, 0.14])

rng = np.random.default_rng(1)
keenness = rng.choice([0.4, 1.6], size=(RESPONDENTS, 1))
users = rng.uniform(size=(RESPONDENTS, len(USES))) < SHARES * keenness
chances = np.where(users, 0.85, 0.02).repeat(list(USES.values()), axis=1)
survey = rng.uniform(size=chances.shape) < chances

brands = [f"Brand {brand}" for brand, uses in USES.items() for _ in range(uses)]
figure = icalib.plot.pca_beside_ica(icalib.FastICA(6, random_state=0).fit(survey), survey, brands)
figure.suptitle("ICA gives each dimension to one brand, and PCA does not (generated survey)")
figure.savefig(Path(__file__).with_name("brands.png"), dpi=90)
