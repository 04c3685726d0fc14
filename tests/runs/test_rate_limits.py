"""Backing off, waiting as asked, and stopping a model that cannot go on."""

import asyncio
import threading
import time
from collections import Counter

import pytest

import bench
from bench.adapters import throttle
from bench.adapters.error_body import asked_wait
from tests.runs.helpers import profile
from tests.support.loopback import Response
from tests.support.running import MINE, cli, run_on
from tests.support.scripted import Scripted

NOON = "Fri, 25 Dec 2026 12:00:00 GMT"


@pytest.fixture
def pauses(monkeypatch):
    """The waits that were asked for, none of which is sat out."""
    asked = []

    async def pause(_, seconds):
        asked.extend([seconds] if seconds else [])
        await asyncio.sleep(0)

    monkeypatch.setattr(throttle.Throttle, "pause", pause)
    return asked


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after": "1.5"}, 1.5),
        ({"retry-after": "1", "retry-after-ms": "250"}, 0.25),
        ({"retry-after": "Fri, 25 Dec 2026 12:00:30 GMT", "date": NOON}, 30),
        ({"retry-after": "Fri Dec 25 12:01:00 2026", "date": NOON}, 60),
        ({"retry-after": "Sat, 01 Jan 2000 00:00:00 GMT"}, 0),
        ({"retry-after": "soon", "retry-after-ms": "nan"}, None),
        ({"retry-after": "-3"}, None),
        ({}, None),
    ],
)
def test_retry_after_is_read_in_each_of_its_forms(headers, seconds):
    assert asked_wait(headers) == seconds


def test_a_wait_is_as_long_as_asked_and_is_no_part_of_the_latency(serve):
    model, busy = Scripted(MINE), Response({}, 429, {"retry-after-ms": "700"})
    arrivals = []

    def answer(received):
        arrivals.append(time.monotonic())
        return busy if len(arrivals) == 1 else model(received)

    (row,) = run_on(serve(answer), strategy="native", tag="no-tool").episodes.itertuples()
    assert row.success and arrivals[1] - arrivals[0] >= 0.7
    assert row.latency_s < time.monotonic() - arrivals[0] - 0.7


def test_a_wait_of_hours_stops_the_model_instead(serve, pauses):
    server = serve(lambda _: Response({}, 429, {"retry-after": "7200"}))
    with pytest.raises(bench.BenchError, match="asks for a wait of 120 minutes"):
        run_on(server, concurrency=1)
    assert (len(server.received), pauses) == (1, [])


def test_concurrency_falls_to_what_the_server_takes_and_climbs_back(serve):
    model, lock, counts, busiest = Scripted(MINE), threading.Lock(), Counter(), Counter()

    def answer(received):
        with lock:
            is_limited = counts["answered"] < 100
            if is_limited and counts["open"] >= 2:
                counts["refused"] += 1
                return Response({}, 429)
            counts.update(open=1, answered=1)
            busiest[is_limited] = max(busiest[is_limited], counts["open"])
        time.sleep(0.02 if is_limited else 0.1)
        with lock:
            counts["open"] -= 1
        return model(received)

    run = run_on(serve(answer), strategy="native", concurrency=12, repeats=80, temperature=1)
    assert run.is_complete and run.episodes["success"].all()
    assert 0 < counts["refused"] < 80  # without backing off there are several hundred
    assert 8 <= busiest[False] <= 12


def test_models_on_one_server_share_its_requests_per_minute(serve, pauses):
    server, elsewhere = serve(Scripted(MINE)), serve(Scripted(MINE))
    models = [profile(server, "a", requests_per_minute=0.1), profile(server, "b")]
    bench.run(MINE, [*models, profile(elsewhere, "c")], "native", doctor=False, cache=False)
    assert len(server.received) == 6
    assert [round(seconds / 600) for seconds in pauses] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("status", "code", "said"),
    [
        (401, "invalid_api_key", "refused access"),
        (404, "model_not_found", "does not serve"),
        (429, "insufficient_quota", "no credit left"),
    ],
)
def test_a_model_that_cannot_go_on_stops_at_once_and_the_others_finish(
    serve, status, code, said, capsys
):
    good = serve(Scripted(MINE))
    bad = serve(lambda _: Response({"error": {"message": "no", "code": code}}, status))
    models = f"{profile(bad, 'bad', concurrency=2)},{profile(good, 'good')}"
    words = ["run", "--suite", MINE, "--model", models, "--repeats", 5, "--temperature", 1]
    assert cli(*words, "--no-doctor", "--out", "run") == 3
    assert capsys.readouterr().err.count(said) == 1 and len(bad.received) <= 2
    stored = bench.load("run").episodes.value_counts(["model", "status"]).to_dict()
    assert stored == {("good/scripted", "scored"): 40, ("bad/scripted", "infra_error"): 2}
    bad.answer = good.answer
    assert cli(*words, "--no-doctor", "--out", "run") == 0
