import subprocess
import sys
from pathlib import Path

import pytest

from tests.analysis.gate.sides import EDITED, run_shop


def test_the_fixture_passes_an_unchanged_run_and_fails_a_worse_one(bench_gate, serve):
    before, after = run_shop(serve, "before"), run_shop(serve, "after", EDITED)
    with pytest.warns(UserWarning, match="too few tasks"):
        assert bench_gate(before, before, floor="success >= 1").passed
    with pytest.raises(pytest.fail.Exception, match="tool get_slots: description"):
        bench_gate(before, after)
    with pytest.raises(pytest.fail.Exception, match="INCOMPLETE"):
        bench_gate(before, before, conclusive=True)


def test_a_baseline_is_written_only_when_asked(bench_gate, serve, request, monkeypatch):
    run = run_shop(serve, "run")
    with pytest.raises(pytest.fail.Exception, match="--bench-update"):
        bench_gate("baseline.json", run)
    assert not Path("baseline.json").exists()
    monkeypatch.setattr(request.config.option, "bench_update", True)
    assert bench_gate("baseline.json", run, margin=0.3).verdict == "ok"
    assert Path("baseline.json").exists()


def test_loading_the_plugin_imports_nothing_slow():
    script = (
        "import sys, pytest; before = set(sys.modules); import bench.pytest_plugin;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    added = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(added) - sys.stdlib_module_names == {"bench"}
