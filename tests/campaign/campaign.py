"""Counts wrong answers that carry no flag, and right ones that carry one, over planted fits."""

import argparse
import warnings
from dataclasses import dataclass

import numpy as np
from mixtures import plant
from scipy.optimize import linear_sum_assignment
from sklearn import decomposition

from icalib import FastICA, Infomax

LEAST_MATCH = 0.9


@dataclass
class Outcome:
    seed: int
    traits: dict
    match: float
    flags: list

    @property
    def right(self):
        """Two Gaussian sources have no right split, however near a fit happens to come."""
        return self.match >= LEAST_MATCH and self.traits["gaussians"] < 2

    @property
    def clean(self):
        return self.traits["glitch"] == "none"


def worst_match(found, truth):
    """The least correlation when each source has an output of its own."""
    size = truth.shape[1]
    if found.shape[1] < size:
        return 0.0
    ties = np.nan_to_num(np.abs(np.corrcoef(found.T, truth.T)[:size, size:]))
    return ties[linear_sum_assignment(-ties)].min()


def by_libica(problem):
    method = {"fastica": FastICA, "infomax": Infomax}[problem.traits["method"]]
    fit = method(random_state=0).fit(problem.x, sample_weight=problem.weights)
    return fit, list(fit.flags_)


def by_sklearn(problem):
    """It takes no weights. Any warning, or an error, counts as a flag."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            fit = decomposition.FastICA(random_state=0).fit(problem.x)
        except ValueError:
            return None, ["error"]
    return fit, [warning.category.__name__ for warning in caught]


def judge(seed, problem, fitter):
    with warnings.catch_warnings(action="ignore"):
        fit, flags = fitter(problem)
        match = worst_match(fit.transform(problem.clean), problem.sources) if fit else 0.0
    return Outcome(seed, problem.traits, match, flags)


def silent(outcomes):
    return [one for one in outcomes if not one.right and not one.flags]


def right_and_clean(outcomes):
    return [one for one in outcomes if one.right and one.clean]


def alarms(outcomes):
    return [one for one in right_and_clean(outcomes) if one.flags]


def figures(outcomes):
    glitched = [one for one in outcomes if not one.clean and one.traits["gaussians"] < 2]
    pairs = {
        "Right": ([one for one in outcomes if one.right], outcomes),
        "Wrong and unflagged": (silent(outcomes), outcomes),
        "Flagged, of the right answers on clean data": (
            alarms(outcomes),
            right_and_clean(outcomes),
        ),
        "Right, of the separable ones with a glitch": (
            [one for one in glitched if one.right],
            glitched,
        ),
    }
    return {
        name: f"{len(part)} of {len(whole)} ({len(part) / len(whole):.2%})"
        for name, (part, whole) in pairs.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--fits", type=int, default=2000)
    parser.add_argument("--list", action="store_true", help="show each miss and false alarm")
    asked = parser.parse_args()
    ours, theirs = [], []
    for seed in range(asked.first, asked.first + asked.fits):
        problem = plant(seed)
        ours.append(judge(seed, problem, by_libica))
        theirs.append(judge(seed, problem, by_sklearn))
    if asked.list:
        print(*silent(ours), *alarms(ours), sep="\n")
    independent = [one for one in ours if one.traits["rhythm"] == "white"]
    columns = [figures(outcomes) for outcomes in (ours, independent, theirs)]
    print("| Fits | libica | libica, independent rows only | scikit-learn |\n|---|---|---|---|")
    for name in columns[0]:
        print("|", " | ".join([name, *(column[name] for column in columns)]), "|")


if __name__ == "__main__":
    main()
