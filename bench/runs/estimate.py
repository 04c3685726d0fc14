"""`--dry-run`: the requests, tokens and cost that a plan has left. It sends and writes nothing."""

import asyncio
import contextlib
from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from bench.adapters.base import Endpoint, Price
from bench.adapters.litellm import library
from bench.episode import play
from bench.errors import EndpointError
from bench.helpers.text import encodable, to_json
from bench.helpers.threads import run_blocking
from bench.records import Reply, Request
from bench.runs.describe import describe
from bench.runs.plan import Job, Plan
from bench.runs.rows import key_of
from bench.runs.runner import check_resumable
from bench.store import reply_cache, run_folder
from bench.suites.case import Case

BYTES_IN_A_TOKEN = 4
REPLY_TOKENS = 60
RESULT_TOKENS = 40

_COUNTS = ("episodes", "requests", "input_tokens", "output_tokens")


@dataclass(slots=True)
class _Rehearsal:
    """An adapter that replays what is paid for, and ends the episode at the first that is not."""

    endpoint: Endpoint
    replies: reply_cache.ReplyCache | None
    own: dict[str, str] = field(default_factory=dict)
    unpaid_tokens: int | None = None

    async def complete(self, request: Request) -> Reply:
        key = reply_cache.key_for(self.endpoint, request)
        if text := self.own.get(key) or (self.replies and self.replies.get(key)):
            return reply_cache.decode(text)
        shown = to_json([request.messages, request.tools, request.response_format])
        self.unpaid_tokens = len(encodable(shown).encode()) // BYTES_IN_A_TOKEN
        raise EndpointError("not sent")


def estimate(plan: Plan) -> pd.DataFrame:
    """A row for each model. A cost is missing where the model has no price."""
    options, scored, unfinished = plan.options, set(), {}
    if options.out and (options.out / run_folder.MANIFEST).exists():
        check_resumable(options.out, run_folder.read_manifest(options.out), describe(plan))
        reader = run_folder.RunReader(options.out)
        scored, unfinished = reader.finished(offline=options.offline), reader.unfinished()

    async def totals(endpoint: Endpoint) -> Counter[str]:
        total: Counter[str] = Counter()
        for job in plan.jobs(endpoint, plan.cases):
            if (name := run_folder.name_of(key_of(job))) not in scored:
                rehearsal = _Rehearsal(endpoint, replies, unfinished.get(name, {}))
                total.update(await _needs(plan, job, rehearsal))
                await asyncio.sleep(0)  # Ctrl-C needs a turn
        return total

    with contextlib.ExitStack() as stack:
        replies = None
        if options.cache and (options.cache_folder / reply_cache.FILE).exists():
            replies = stack.enter_context(
                contextlib.closing(reply_cache.ReplyCache(options.cache_folder))
            )
        rows = [_row(endpoint, run_blocking(totals(endpoint))) for endpoint in plan.endpoints]
    frame = pd.DataFrame(rows, columns=["model", *_COUNTS, "cost_usd", "max_cost_usd"])
    return frame.astype({"cost_usd": "Float64", "max_cost_usd": "Float64"})


async def _needs(plan: Plan, job: Job, rehearsal: _Rehearsal) -> dict[str, int]:
    strategy, endpoint = plan.strategies[job.strategy], rehearsal.endpoint
    episode = await play(job.case, strategy, rehearsal, plan.budget(endpoint), job.repeat)
    if (first := rehearsal.unpaid_tokens) is None:
        return {"episodes": 1}
    one_call = getattr(strategy, "one_call_a_reply", False) or not job.case.task.parallel_calls
    by_turn = [_replies(turn, one_call, plan.options.max_turns) for turn in job.case.turns]
    likely, most = map(sum, zip(*by_turn, strict=True))
    likely, most = (max(1, turns - len(episode.turns)) for turns in (likely, most))

    def input_tokens(turns: int, reply_tokens: int) -> int:
        """Each request holds the replies and results before it."""
        return turns * first + turns * (turns - 1) // 2 * (reply_tokens + RESULT_TOKENS)

    reply_tokens = min(REPLY_TOKENS, endpoint.max_tokens)
    return {
        "episodes": 1,
        "requests": likely,
        "input_tokens": input_tokens(likely, reply_tokens),
        "output_tokens": likely * reply_tokens,
        "most_input": input_tokens(most, endpoint.max_tokens),
        "most_output": most * endpoint.max_tokens,
    }


def _replies(turn: Case, one_call_a_reply: bool, max_turns: int) -> tuple[int, int]:
    """The replies of a model that does just what the task expects, and the most of any model."""
    spec = turn.spec
    calls = spec.expect.calls
    if turn.conditions.first_reply_only and not (one_call_a_reply and len(calls) > 1):
        return 1, 1
    depths: list[int] = []
    for index in range(len(calls)):
        depths.append(1 + max((depths[i] for i in spec.expect.prerequisites(index)), default=0))
    calling = len(calls) if one_call_a_reply else max(depths, default=0)
    faults = any(rule.retry for rules in spec.returns.values() for rule in rules)
    errs = not spec.planted and (faults or any(call.first_try for call in calls))
    return min(max_turns, (spec.ask is not None) + calling + errs + 1), max_turns


def _row(endpoint: Endpoint, total: Counter[str]) -> list[object]:
    price = endpoint.price
    if endpoint.traits.free or not total["requests"]:
        price = Price(0, 0)
    elif price is None and endpoint.adapter == "litellm":
        price = library.price_of(endpoint)
    costs = [
        price.of(total[sent], total[received]) if price else None
        for sent, received in (("input_tokens", "output_tokens"), ("most_input", "most_output"))
    ]
    return [endpoint.label, *(total[name] for name in _COUNTS), *costs]
