"""A short, seeded version of benchmarks/tune_simulation.py."""

from benchmarks.tune_simulation import TuningScenario, search_once


def test_noise_fools_the_search_and_not_the_held_out_test():
    searches = [search_once(TuningScenario(), seed) for seed in range(40)]
    assert sum(one.improved for one in searches) <= 5  # a rate of 5% gives more once in 70
    assert sum((one.seen_gain or 0) > 0 for one in searches) >= 30


def test_a_20_point_fix_is_usually_proved_within_the_budget():
    searches = [search_once(TuningScenario(0.2, budget=600), seed) for seed in range(20)]
    assert sum(one.improved and one.has_fix for one in searches) >= 16
    assert max(one.episodes for one in searches) <= 600
