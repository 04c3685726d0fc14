"""Short ways to run bench against a loopback server."""

from pathlib import Path

import bench
from bench.cli.main import main

MINE = Path(__file__).parents[1] / "data" / "mine.yaml"
STRATEGIES = ["react", "prompt", "json", "structured", "native", "native-strict", "code", "intent"]


def run_on(server, suite=MINE, **options):
    defaults = {"model": "openai/scripted", "doctor": False, "cache": False}
    return bench.run(suite, base_url=server.url, **defaults | options)


def cli(*words):
    """The exit code of the command, run in this process."""
    try:
        main([str(word) for word in words])
    except SystemExit as exit:
        return exit.code
    raise AssertionError("the command did not exit")


def run_words(server, suite=MINE):
    return ["run", "--suite", suite, "--model", "openai/scripted", "--base-url", server.url]
