"""Two runs of a report as a before and an after, judged by the gate."""

from dataclasses import replace

from bench.analysis.gate.decision import Decision, decide
from bench.analysis.gate.pairing import pair_up
from bench.analysis.gate.rules import Rules
from bench.analysis.gate.sides import snapshot_of
from bench.analysis.run_set import RunSet
from bench.store.snapshot import Snapshot


def before_and_after(run_set: RunSet) -> Decision | None:
    """What `bench compare` decides, given two runs that share tasks, a model and a strategy."""
    if len(run_set.runs) != 2:
        return None
    before, after = (run.info for run in run_set.runs.values())
    shared = before.models.keys() & after.models.keys()
    if not (shared and before.prompts.keys() & after.prompts.keys()):
        return None
    # A label that came to mean another model stays, so that the two still pair.
    first, second = (run_set.model_names[name] for name in run_set.runs)
    names = {
        label: name for label, name in (first | second).items() if first.get(label, name) == name
    }
    base, new = (_named(snapshot_of(run), name, names) for name, run in run_set.runs.items())
    pairing = pair_up(base, new)
    return decide(pairing, Rules()) if pairing.pairs and pairing.shared else None


def _named(snapshot: Snapshot, run_name: str, names: dict[str, str]) -> Snapshot:
    """With the names that the rest of a report gives to the run and its models."""
    facts = snapshot.facts
    for label, name in names.items():
        old, new = f"model {label}: ", f"model {name}: "
        facts = {new + k[len(old) :] if k.startswith(old) else k: v for k, v in facts.items()}
    cells = {
        cell._replace(model=names.get(cell.model, cell.model)): outcomes
        for cell, outcomes in snapshot.cells.items()
    }
    return replace(snapshot, name=run_name, facts=facts, cells=cells)
