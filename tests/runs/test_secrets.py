"""A key goes to its endpoint and nowhere else, even when the endpoint sends it back."""

import logging
import sqlite3
from base64 import b64encode
from pathlib import Path

import pytest

import bench
from tests.support.loopback import Response, completion
from tests.support.running import MINE, cli
from tests.support.scripted import Scripted

KEY = "sk-planted/Zq7+secret"
MARK = "Zq7"  # what is left of the key in any quoting or escaping


@pytest.mark.parametrize("place", ["environment", "password", "query"])
def test_a_planted_key_is_in_no_run_cache_baseline_report_or_message(
    serve, place, monkeypatch, capsys, caplog
):
    model = Scripted(MINE)

    def answer(received):
        echo = f"You sent {secret} to {received.path}"
        if received.body["model"] == "locked":
            return Response({"error": {"message": echo}}, 401)
        if "Thanks" not in str(received.body):
            return model(received) | {"debug": echo}
        if "tools" in received.body:
            return Response(f"<html>{echo}</html>".encode(), 500)
        escaped = completion(echo)
        return Response(str(escaped).replace("'", '"').replace("/", "\\/").encode())

    server, secret = serve(answer), KEY if place == "environment" else "planted-Zq7-secret"
    url = {
        "environment": server.url,
        "password": server.url.replace("//", f"//user:{secret}@"),
        "query": f"{server.url}?api-version=1&key={secret}",
    }[place]
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    caplog.set_level(logging.DEBUG, "bench")
    words = ["run", "--suite", MINE, "--base-url", url, "--no-doctor", "--model"]
    assert cli(*words, "openai/scripted,openai/locked", "--out", "run") == 3
    assert cli(*words, "openai/scripted", "--out", "run") == 2  # names the difference
    assert cli(*words, "openai/scripted", "--strategy", "react", "--out", "whole") == 0
    for command in (
        ["baseline", "whole", "--out", "baseline.json"],
        ["report", "run", "--out", "report.html"],
        ["export", "run", "--out", "episodes.csv"],
        ["show", "run", "--raw"],
        ["score", "run"],
    ):
        assert cli(*command) == 0

    basic = b64encode(f"user:{secret}".encode()).decode()
    assert (basic if place == "password" else secret) in str(server.received[0])
    stored = [one.episode for one in bench.load("run").transcripts()]
    assert "You sent [redacted]" in str(stored)
    with sqlite3.connect("cache/replies-v1.sqlite") as cache:
        assert cache.execute("SELECT count(*) FROM replies").fetchone()[0] > 0
    files = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    leaks = (f"{MARK}+secret", f"{MARK}-secret")
    assert [path for path in files if any(leak.encode() in files[path] for leak in leaks)] == []
    assert MARK not in "".join([*capsys.readouterr(), caplog.text])
