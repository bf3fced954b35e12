"""A part of the campaign. Its bounds leave room for chance around the rates in reliability.md."""

import pytest
from campaign import alarms, by_libica, judge, right_and_clean, silent
from mixtures import plant


def test_few_answers_are_wrong_in_silence_and_few_right_ones_are_flagged():
    outcomes = [judge(seed, plant(seed), by_libica) for seed in range(400)]
    assert len(silent(outcomes)) <= 2
    assert len(alarms(outcomes)) <= 0.04 * len(right_and_clean(outcomes))
    glitched = [one for one in outcomes if not one.clean and one.traits["gaussians"] < 2]
    assert sum(one.right for one in glitched) >= 0.8 * len(glitched)


@pytest.mark.parametrize("seed", [300679, 301885])
def test_a_step_in_nearly_collinear_columns_costs_no_source(seed):
    outcome = judge(seed, plant(seed), by_libica)
    assert outcome.right
    assert outcome.flags == ["outliers"]


@pytest.mark.parametrize("seed", [300074, 301045])
def test_a_remote_fault_in_one_of_two_columns_is_named(seed):
    assert judge(seed, plant(seed), by_libica).flags == ["dominant_row"]
