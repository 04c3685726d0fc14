"""What the tests of the runner share."""

import json
from pathlib import Path

from tests.support.running import MINE

PRICES = {"scripted": {"input": 1000, "output": 1000}}  # a tenth of a cent for each token


def profile(server, name="paid", **keys):
    """Writes a profile for the server, and returns the model's spec."""
    Path("adapters").mkdir(exist_ok=True)
    given = {"adapter": "openai", "base_url": server.url, "prices": PRICES, **keys}
    Path(f"adapters/{name}.yaml").write_text(json.dumps(given))
    return f"{name}/scripted"


def edited(old, new):
    Path("edited.yaml").write_text(MINE.read_text().replace(old, new))
    return "edited.yaml"


def results(run):
    """Every exported column but the one that is measured with a clock."""
    return run.episodes.drop(columns="latency_s").to_json(orient="records", indent=1)


def repeats_among(received):
    return len(received) - len({json.dumps(one.body) for one in received})
