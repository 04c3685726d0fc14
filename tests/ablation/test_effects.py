"""Scripted models with a planted sensitivity, or none, through the command and the API."""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import bench
from bench.ablation.plan import plan_ablation
from tests.support import faulty
from tests.support.loopback import Response
from tests.support.running import MINE, cli
from tests.support.scripted import Scripted, perfect

OPTIONS = {"model": "openai/scripted", "strategy": "native", "doctor": False, "cache": False}


def model(fails):
    """Perfect, except that it only says "Hello." when `fails(number of the task, request)`."""
    good, bad = Scripted("weather"), Scripted("weather", faulty.never_calls)
    numbers = {user: number for number, user in enumerate(good.cases)}

    def answer(received):
        number = numbers[received.body["messages"][1]["content"]]
        return (bad if fails(number, received.body) else good)(received)

    return answer


def needs_descriptions(number, body):
    return number < 27 and not body["tools"][0]["function"]["description"]


def ablate(server, suite="weather", **options):
    return bench.ablate(suite, base_url=server.url, **OPTIONS | options)


def words(server, suite="weather"):
    endpoint = ["--model", "openai/scripted", "--base-url", server.url, "--no-doctor"]
    return ["ablate", "--suite", suite, *endpoint, "--strategy", "native"]


def success(run, **options):
    return run.effects(**options).query("metric == 'success'").set_index("variant")


def test_a_planted_sensitivity_is_found_with_its_sign_and_size(serve):
    run = ablate(serve(model(needs_descriptions)), factor="descriptions")
    found = success(run)
    assert found["verdict"].to_dict() == {
        "descriptions=first-sentence": "no clear difference",
        "descriptions=none": "worse",
    }
    none = found.loc["descriptions=none"]
    assert (none.effect, none.n) == (-0.25, 108) and -0.35 < none.low < -0.25 < none.high < -0.15
    turned = success(run, against="descriptions=none").loc["original"]
    assert (turned.effect, turned.verdict) == (0.25, "better")
    turns = run.effects().query("metric == 'turns'")["effect"].tolist()
    assert turns == [0, -0.25]
    labels = [label.get_text() for label in run.plot_effects().axes[0].get_yticklabels()]
    assert labels == list(found.index)


def test_a_model_that_fails_at_random_shows_no_effect(serve):
    def by_chance(number, body):
        return random.Random(json.dumps([number, body["tools"]])).random() < 0.3

    found = success(ablate(serve(model(by_chance)), factor="descriptions"))
    assert set(found["verdict"]) == {"no clear difference"} and (found["effect"] != 0).any()
    assert ((found["low"] < 0) & (found["high"] > 0)).all()


@pytest.mark.parametrize("factor", ["errors", "parallel-calls", "examples"])
def test_a_limit_counts_only_tasks_that_the_factor_applies_to(factor):
    def sample(limit):
        given = {"suite": ["weather", "hotel"], "limit": limit, "dry_run": True}
        variants = defaultdict(set)
        for case in plan_ablation(OPTIONS | given, factor, (), {}).cases:
            variants[case.variant].add((case.suite, case.spec.id))
        original = variants.pop("original")
        assert variants and all(tasks == original for tasks in variants.values())
        return original

    one, six = sample(1), sample(6)
    assert (len(one), len(six)) == (1, 6) and one < six


def test_an_edit_that_the_limit_leaves_out_is_refused():
    task = {"user": "Hello.", "expect": {"calls": []}}
    suite = {"name": "mine", "tools": [{"name": "ping", "description": "Ping."}]}
    for name, second in (("mine", task), ("edited", task | {"user": "Hi."})):
        tasks = [task | {"id": "a", "tags": ["x"]}, second | {"id": "b", "tags": ["y"]}]
        Path(f"{name}.json").write_text(json.dumps(suite | {"tasks": tasks}))
    given = OPTIONS | {"suite": "mine.json", "dry_run": True}
    edit = None, (), {"edited": "edited.json"}
    assert len(plan_ablation(given | {"limit": 2}, *edit).cases) == 4
    with pytest.raises(bench.BenchError, match="nothing to measure"):
        plan_ablation(given | {"limit": 1}, *edit)


def test_the_terminal_and_the_report_give_each_effect(serve, capsys):
    server = serve(model(needs_descriptions))
    assert cli(*words(server), "--factor", "descriptions", "--level", "none", "--out", "r") == 0
    out = capsys.readouterr().out
    assert "100% to 75% -25 [-33, -16] n=108 p<0.001 worse" in " ".join(out.split())
    assert max(map(len, out.splitlines())) <= 80
    assert cli("show", "r") == 0 and capsys.readouterr().out == out
    assert cli("show", "r", "paris-now") == 0 and "descriptions=none" in capsys.readouterr().out
    for report in (Path("r.html"), Path("r.md")):
        assert cli("report", "r", "--out", report) == 0
        assert "none lowered success under native from 100% to 75%" in report.read_text()

    sent = len(server.received)
    assert cli(*words(server), "--factor", "descriptions", "--level", "none", "--out", "r") == 0
    assert len(server.received) == sent


def test_temperature_comes_with_repeats_and_pass_k(serve):
    def wavers(number, body):
        return body["temperature"] == 1 and body["seed"] == 2

    run = ablate(serve(model(wavers)), factor="temperature", tag="single", seed=0)
    at_one = run.effects().query("variant == 'temperature=1.0'").set_index("metric")["after"]
    assert (at_one["success"], at_one["pass^3"]) == (pytest.approx(2 / 3), 0)


def test_a_refused_temperature_is_not_reported_as_having_no_effect(serve):
    scripted = Scripted(MINE)
    refusal = Response({"error": {"message": "Unsupported parameter: temperature"}}, 400)
    server = serve(lambda r: refusal if "temperature" in r.body else scripted(r))
    assert set(success(ablate(server, MINE, factor="temperature"))["verdict"]) == {"not applied"}


def test_a_temperature_that_the_profile_fixes_is_refused(serve):
    server = serve(Scripted(MINE))
    Path("fixed.yaml").write_text("{adapter: openai, model: m, parameters: {temperature: 0.2}}")
    with pytest.raises(bench.BenchError, match="fixes `temperature`"):
        ablate(server, MINE, factor="temperature", model="fixed.yaml")


def test_an_ablation_cut_short_has_pairs_and_says_why(serve, capsys):
    scripted, broke = Scripted("weather"), Response({"error": {"message": "Pay up"}}, 402)
    server = serve(lambda received: scripted(received) if len(server.received) < 50 else broke)
    assert cli(*words(server), "--factor", "descriptions", "--concurrency", 1, "--out", "r") == 3
    assert success(bench.load("r"))["n"].tolist() == [8, 8]
    assert "Pay up" in " ".join(capsys.readouterr().out.split())


def test_an_ablation_has_an_estimate_and_compares_with_a_plain_run(serve):
    server = serve(Scripted(MINE))
    assert ablate(server, MINE, factor="names", dry_run=True)["episodes"].tolist() == [6]
    assert not server.received
    plain = bench.run(MINE, base_url=server.url, **OPTIONS)
    comparison = bench.compare(plain, ablate(server, MINE, factor="tool-count", level=15))
    assert comparison.passed and "description" not in repr(comparison)


def test_a_hand_written_variant_and_a_factor_of_ones_own(serve, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("short.yaml").write_text(MINE.read_text().replace("Not for future days.", ""))
    Path("my_factors.py").write_text(
        "def tone(suite):\n    return {'curt': suite | {'system': 'Be curt.'}}\n"
    )
    server = serve(Scripted(MINE, perfect))
    run = ablate(server, MINE, factor="my_factors:tone", variant={"short": "short.yaml"})
    assert list(success(run).index) == ["tone=curt", "short"] and run.is_complete
    firsts = [json.dumps(body) for body in server.bodies if len(body["messages"]) == 2]
    assert sum("Be curt." in body for body in firsts) == 2
    assert sum("future days" not in body for body in firsts) == 2


BARE = "{tools: [{name: ping}], tasks: [{id: a, user: Hi, expect: {calls: []}}]}"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--factor", "descriptions"], "no tool or parameter has a description"),
        (["--factor", "constraints"], "no parameter has an enum"),
        (["--factor", "errors"], "it has no recovery task"),
        (["--factor", "shape"], "no tool has a parameter"),
        (["--factor", "Tool Order"], "no task has two tools"),
        (["--factor", "examples"], "no task is a plain call"),
        (["--factor", "parallel_calls"], "no task expects two calls"),
        (["--factor", "names", "--level", "noun-only"], "nothing to measure"),
        (["--variant", "copy=bare.yaml"], "nothing to measure"),
        (["--variant", f"other={MINE}"], "share no task id"),
        (["--variant", "bare.yaml"], "NAME=FILE"),
        (["--factor", "name"], 'Did you mean "names"?'),
        (["--factor", "names", "--level", "opake"], 'Did you mean "opaque"?'),
        (["--factor", "json:loads"], "the factor json:loads failed"),
        ([], "name a --factor"),
    ],
)
def test_what_cannot_be_measured_is_refused_before_any_request(serve, capsys, arguments, said):
    Path("bare.yaml").write_text(BARE)
    server = serve(Scripted(MINE))
    assert cli(*words(server, "bare.yaml"), *arguments) == 2
    assert said in capsys.readouterr().err and not server.received
