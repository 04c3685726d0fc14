"""The folder of a tuning: what it was asked to do, how far it got, and what it has cost."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

import filelock

from bench.errors import InputError
from bench.helpers.files import writing
from bench.helpers.text import encodable
from bench.records import Json, Reply
from bench.store import codec, database, run_folder

FORMAT_VERSION = 1
STATE = "state.json"
RESULT = "result.json"

_LOCK = ".lock"
_FIX = "Repeat its command to resume it, or choose another --out."


class TuningFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._state: Json = {}

    @contextlib.contextmanager
    def opened(self, settings: dict[str, str], proposer: str) -> Iterator[None]:
        """`settings` are fingerprints by name. A folder that was begun with others is refused."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            held = {file.name for file in self.path.iterdir()} - {_LOCK}
            if held and STATE not in held:
                raise InputError(f"{self.path} holds other files. Give --out a new folder.")
            lock = filelock.FileLock(self.path / _LOCK, timeout=0).acquire()
        except filelock.Timeout:
            raise InputError(f"another bench is writing {self.path}. Wait for it.") from None
        except OSError as error:
            raise database.explain(error, str(self.path), "Change --out.") from None
        with lock:
            finished = self._finished(settings, proposer) if held else []
            self._state = {"settings": settings, "proposer": proposer, "finished": finished}
            self.write_json(STATE, self._state)
            yield

    def run(self, stage: str) -> Path:
        return self.path / "runs" / stage

    def is_finished(self, stage: str) -> bool:
        return stage in self._state["finished"]

    def finish(self, stage: str) -> None:
        """From now on the stage is only read, so that no result gets a second try."""
        self._state["finished"].append(stage)
        self.write_json(STATE, self._state)

    def proposal(self, key: str) -> Reply | None:
        path = self.path / "proposals" / f"{key}.json"
        return _reply_in(path) if path.exists() else None

    def keep_proposal(self, key: str, reply: Reply) -> None:
        self.write_json(f"proposals/{key}.json", {"reply": codec.dump(reply)})

    def proposals(self) -> list[Reply]:
        return list(map(_reply_in, sorted(self.path.glob("proposals/*.json"))))

    def spent_usd(self, without: str | None = None) -> float:
        """Over every sitting, on the proposer and on each stage but `without`."""
        runs = [file.parent for file in self.path.glob(f"runs/*/{run_folder.DATABASE}")]
        spending = [run_folder.RunReader(run).spending() for run in runs if run.name != without]
        on_proposals = sum(one.cost_usd or 0 for one in self.proposals() if not one.replayed)
        return on_proposals + sum(usd for by_model in spending for usd in by_model.values())

    def write_json(self, name: str, data: Json) -> None:
        stamped = {"format_version": FORMAT_VERSION, **data}
        self.write(name, json.dumps(stamped, ensure_ascii=False, indent=1) + "\n")

    def write(self, name: str, text: str) -> None:
        with writing(self.path / name) as file:
            file.write(encodable(text).encode())

    def _finished(self, settings: dict[str, str], proposer: str) -> list[str]:
        with run_folder.refusing_damage(self.path / STATE):
            stored = json.loads((self.path / STATE).read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise InputError(f"{self.path} was written by a newer bench. Upgrade.")
            changed = [
                name for name, one in settings.items() if stored["settings"].get(name) != one
            ]
            # Until one of its texts has been played, a proposer can be replaced.
            if stored["proposer"] != proposer and any(self.path.glob("runs/candidate-*")):
                changed.append("--proposer")
            if changed:
                raise InputError(
                    f"{self.path} holds a tuning that differs in: {', '.join(changed)}. {_FIX}"
                )
            return list(stored["finished"])


def _reply_in(path: Path) -> Reply:
    with run_folder.refusing_damage(path):
        return codec.load_reply(json.loads(path.read_bytes())["reply"])
