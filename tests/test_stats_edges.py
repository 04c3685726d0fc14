"""The statistics at their limits, and the formulas that have no counterpart in scipy."""

import math

import numpy as np
import pytest
from scipy.stats import binomtest

from bench.stats import adjusted_p_values, paired_difference, wilson
from tests.test_stats import column


def test_one_family_has_a_wilson_interval_and_none_has_none():
    assert wilson(1.0, 1) == pytest.approx(tuple(binomtest(1, 1).proportion_ci(method="wilson")))
    assert np.isnan(wilson(0.0, 0)).all()


def test_a_difference_of_rates_stays_within_one():
    assert (paired_difference([-1] * 3).low, paired_difference([1] * 3).high) == (-1, 1)


@pytest.mark.parametrize("d", [[0] * 100, [1, -1] * 20 + [0] * 160])
def test_the_detectable_difference_solves_its_equation(d):
    found = paired_difference(d).detectable
    z = 1.959964 + 0.841621
    assert found == pytest.approx(z * math.sqrt((np.var(d) + found) / len(d)), 1e-5)


@pytest.mark.parametrize("flips", [99, 100])
def test_a_sampled_p_value_counts_the_observed_signs_once(flips):
    assert adjusted_p_values(column(60, 0), flips=flips).tolist() == [1 / (flips + 1)]
    assert adjusted_p_values(column(0, 60), flips=flips).tolist() == [1]
