"""The worked example, from a scripted model to an exit code."""

import json
from pathlib import Path

import pytest

import bench
from tests.analysis.gate.sides import EDITED, SHOP, run_shop
from tests.support.loopback import Response
from tests.support.running import cli, run_on


def test_a_worse_description_fails_and_is_named_in_every_format(serve, capsys):
    run_shop(serve, "before")
    run_shop(serve, "after", EDITED)
    assert cli("baseline", "before") == 0
    assert cli("compare", "baseline.json", "before") == 0
    assert "cannot rule out" in capsys.readouterr().err

    files = ["--markdown", "out/a.md", "--junit", "out/a.xml", "--json", "out/a.json"]
    assert cli("compare", "baseline.json", "after", *files) == 1
    for text in [capsys.readouterr().out, *(Path(name).read_text() for name in files[1::2])]:
        assert "shop: tool get_slots: description" in text
        assert "Write the day in words" in text
        assert "free-slot" in text and "wrong arguments" in text

    assert cli("compare", "before", "after", "--format", "json") == 1
    document = json.loads(capsys.readouterr().out)
    assert (len(document["changes"]), len(document["flips"])) == (1, 10)


def test_the_python_api_takes_runs_and_paths(serve):
    before = run_shop(serve, "before")
    run_shop(serve, "after", EDITED, model="openai/newer")
    comparison = bench.compare(before, "after", pair={"openai/scripted": "openai/newer"})
    assert isinstance(comparison, bench.Comparison)
    assert comparison.regressed and not comparison.passed
    success = comparison.table.set_index("metric").loc["success"]
    assert (success["base"], success["new"], success["n"]) == (1, pytest.approx(2 / 12), 12)
    assert success["p"] == pytest.approx(0.5**10)
    assert comparison.flips["worse"].sum() == 10
    assert "FAILED" in comparison._repr_html_()

    unpaired = bench.compare(before, "after")
    assert (unpaired.verdict, unpaired.passed, unpaired.regressed) == ("incomplete", False, False)
    assert unpaired.table.empty and unpaired.table.dtypes.equals(comparison.table.dtypes)


def test_an_outage_exits_3_and_makes_no_baseline(serve, capsys):
    run_shop(serve, "before")
    down = serve(lambda _: Response({"error": {"message": "overloaded"}}, 503))
    with pytest.raises(bench.BenchError):
        run_on(down, SHOP, strategy="native", out="after")
    assert cli("compare", "before", "after") == 3
    assert "only 0 of 12 episodes were scored" in capsys.readouterr().out
    assert cli("baseline", "after") == 3


def test_a_missing_side_is_one_line_of_error(capsys):
    assert cli("compare", "nowhere", "either") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("error: nowhere does not exist")
