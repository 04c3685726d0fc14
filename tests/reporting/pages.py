"""The scripted runs behind each page that the browser tests open."""

import json

from bench.ablation.variants import Ablation
from tests.support.episodes import TOOLS
from tests.support.reported import (
    OUTAGE,
    RIGHT,
    SILENT,
    UNSUPPORTED,
    WRONG_TOOL,
    hostile_run,
    number,
    passing,
    stored_run,
    tasks,
)

SPENT = {"input_tokens": 900, "output_tokens": 20, "latency_s": 0.4, "cost_usd": 0.001}
WORSE = [TOOLS[0] | {"description": "Do not use this."}, *TOOLS[1:]]
BUSY = {
    "planted": {"name": "get_weather", "arguments": {"city": "Oslo"}},
    "returns": {"get_weather": [{"error": "Busy.", "retry": True}]},
}


def plain(folder):
    def script(job):
        if job.model == "openai/weak":
            return UNSUPPORTED if job.strategy == "react" else SILENT if number(job) == 2 else RIGHT
        return WRONG_TOOL if (job.strategy, number(job)) == ("react", 1) else RIGHT

    listed = tasks(4, tags=lambda n: ["odd" if n % 2 else "even"])
    return [stored_run(folder, listed, script, model="openai/strong,openai/weak")]


def edit(folder):
    return [
        stored_run(folder / "before", tasks(9), passing(native=9), strategy="native"),
        stored_run(folder / "after", tasks(9), passing(native=1), strategy="native", tools=WORSE),
    ]


def models(folder):
    def script(job):
        return SILENT if job.model == "openai/small" and number(job) else RIGHT

    run = stored_run(folder, tasks(9), script, model="openai/mine,openai/small", strategy="native")
    manifest = run.manifest
    manifest["models"]["openai/mine"]["model"] = "big-70b"  # as a profile would have it
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return [run]


def five(folder):
    """Every strategy recovers from the planted error. Only native makes one of its own."""

    def script(job):
        return [[("browse", {})], "Hm."] if (job.strategy, number(job)) == ("native", 1) else RIGHT

    def facts(job):
        is_enforced = job.strategy in ("json", "structured")
        return SPENT | ({"enforced": True, "convention": ("enforced",)} if is_enforced else {})

    listed = [*tasks(1, **BUSY), *tasks(12)[1:]]
    return [
        stored_run(folder, listed, script, facts, strategy="native,react,prompt,json,structured")
    ]


def repeats(folder):
    def script(job):
        return OUTAGE if number(job) else SILENT if job.repeat else RIGHT

    return [stored_run(folder, tasks(2), script, lambda job: SPENT, strategy="native", repeats=2)]


def ablation(folder):
    def script(job):
        return SILENT if job.case.variant != "original" and number(job) == 0 else RIGHT

    vary = Ablation("descriptions", ["none"], {})
    return [stored_run(folder, tasks(3), script, strategy="native", vary=vary, tools=WORSE)]


RUNS = {
    **{make.__name__: make for make in (plain, edit, models, five, repeats, ablation)},
    "hostile": lambda folder: [hostile_run(folder)],
    "long": lambda folder: [
        stored_run(folder, tasks(205), lambda j: UNSUPPORTED, strategy="react")
    ],
}
