"""One run or several as a single body of results, in which unlike things are never pooled."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from bench.errors import InputError
from bench.helpers.text import digest
from bench.records import Delivery
from bench.store.stored_run import StoredRun, Transcript
from bench.suites.format import ORIGINAL

CELL = ["model", "strategy"]


@dataclass(frozen=True, slots=True)
class CellEpisodes:
    """One model under one strategy."""

    model: str
    strategy: str
    delivery: Delivery
    episodes: pd.DataFrame
    scored: pd.DataFrame

    @property
    def key(self) -> tuple[str, str]:
        return self.model, self.strategy

    @property
    def remarks(self) -> tuple[str, ...]:
        """How its requests really went, in words."""
        return self.delivery.remarks

    @property
    def why_empty(self) -> str | None:
        """What to show in place of figures when there are none."""
        if not self.scored.empty:
            return None
        return "unsupported" if (self.episodes["status"] == "unsupported").all() else "not scored"


class RunSet:
    """Runs that share a model are pooled only when they differ in nothing but their strategies.

    Otherwise the model's name gains the run's, as in `local (monday)`.
    """

    def __init__(self, runs: Sequence[StoredRun], *, is_brief: bool = False) -> None:
        self._is_brief = is_brief  # leave out the columns that take the memory in a large run
        folders = [run.path.resolve() for run in runs]
        for run, folder in zip(runs, folders, strict=True):
            if folders.count(folder) > 1:
                raise InputError(f"{run.path} is named twice. Name each run once.")
        self.runs = dict(zip(_numbered([folder.name for folder in folders]), runs, strict=True))
        models = dict.fromkeys(model for run in runs for model in run.info.models)
        self.kept_apart = [model for model in models if not _can_pool(model, runs)]

    def model_label(self, run_name: str, model: str) -> str:
        return f"{model} ({run_name})" if model in self.kept_apart else model

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """Every run's episodes, with `model` and `strategy` as a report names them.

        `plain_model` and `plain_strategy` hold the names that the run itself has.
        """
        frames = []
        for name, run in self.runs.items():
            frame = run.overview if self._is_brief else run.episodes
            labels = {model: self.model_label(name, model) for model in run.info.models}
            arms = list(map(strategy_label, frame["strategy"], frame["variant"]))
            frame = frame.assign(plain_model=frame["model"], plain_strategy=frame["strategy"])
            frames.append(frame.assign(model=frame["model"].map(labels), strategy=arms, run=name))
        return pd.concat([f for f in frames if not f.empty] or frames, ignore_index=True)

    @cached_property
    def models(self) -> dict[str, list[CellEpisodes]]:
        """Each model's cells, in the order of the runs."""
        found: dict[str, list[CellEpisodes]] = {}
        for (model, strategy), episodes in self.episodes.groupby(CELL, sort=False):
            run, *stored_as = episodes[["run", "plain_model", "plain_strategy", "variant"]].iloc[0]
            delivery = self.runs[run].deliveries.get(tuple(stored_as), Delivery())
            scored = episodes[episodes["status"] == "scored"]
            cell = CellEpisodes(str(model), str(strategy), delivery, episodes, scored)
            found.setdefault(cell.model, []).append(cell)
        return found

    @property
    def cells(self) -> list[CellEpisodes]:
        return [cell for cells in self.models.values() for cell in cells]

    @cached_property
    def transcripts(self) -> list[tuple[Transcript, str | None]]:
        """The transcript of each row of `episodes`, named alike, with its cause of failure."""
        return [pair for name, run in self.runs.items() for pair in self._transcripts(name, run)]

    def _transcripts(self, name: str, run: StoredRun) -> Iterator[tuple[Transcript, str | None]]:
        names = ["suite", "task_id", "model", "strategy", "variant", "repeat"]
        rows = run.episodes[[*names, "failure"]].itertuples(index=False)
        failures = {row[:-1]: row[-1] if isinstance(row[-1], str) else None for row in rows}
        stored = {
            (t.case.suite, t.case.spec.id, t.model, t.strategy, t.variant, t.repeat): t
            for t in run.transcripts()
        }
        # By the rows: a run that is still being written has gained transcripts since.
        for key, failure in failures.items():
            found = stored[key]
            model, arm = self.model_label(name, key[2]), strategy_label(key[3], key[4])
            yield replace(found, model=model, strategy=arm), failure


def strategy_label(strategy: str, variant: str) -> str:
    return strategy if variant == ORIGINAL else f"{strategy} ({variant})"


def _numbered(names: list[str]) -> list[str]:
    """Folders' own names, without the path to them, which a report's reader has no use for."""
    return [
        f"{name} #{names[:index].count(name) + 1}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


def _can_pool(model: str, runs: Sequence[StoredRun]) -> bool:
    manifests = [run.info for run in runs if model in run.info.models]
    strategies = Counter(strategy for manifest in manifests for strategy in manifest.prompts)
    conditions = {
        digest([m.models[model].as_json(), m.settings.as_json(), m.suites, m.scorer])
        for m in manifests
    }
    return max(strategies.values()) == 1 and len(conditions) == 1
