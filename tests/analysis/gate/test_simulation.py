"""A short, seeded version of benchmarks/gate_simulation.py."""

from benchmarks.gate_simulation import Scenario, simulate


def test_a_neutral_edit_rarely_alarms_and_the_intervals_cover():
    measured = simulate(Scenario(families=100), trials=500)
    assert 0.01 < measured.alarms < 0.07
    assert measured.rate_coverage > 0.92
    assert measured.difference_coverage > 0.92


def test_a_drop_of_the_stated_detectable_size_is_usually_caught():
    detectable = simulate(Scenario(families=100), trials=20).detectable
    assert 0.8 <= simulate(Scenario(families=100, drop=detectable), trials=200).alarms < 1
