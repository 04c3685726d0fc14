"""A run in the terminal: 80 columns, plain when piped, and other people's text kept as text."""

from collections.abc import Sequence

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bench.analysis.rates import summarise
from bench.helpers.text import plural, printable, shorten
from bench.reporting import wording
from bench.reporting.dialogue import LONGEST_LINE, dialogue
from bench.runs.cost_limit import dollars
from bench.store.columns import HEADLINE_METRICS
from bench.store.stored_run import StoredRun, Transcript
from bench.suites.format import ORIGINAL

_RULES = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
_NARROWEST_TRANSCRIPT = 38
_STYLES = {"planted": "magenta", "note": "yellow", "error": "red", "result": "cyan", "user": "bold"}


def plain(text: object, style: str = "") -> Text:
    """Text that neither rich nor the terminal will interpret."""
    return Text(printable(str(text)), style=style)


def table(*headers: str) -> Table:
    made = Table(box=_RULES, show_edge=False, pad_edge=False, padding=0, show_header=any(headers))
    for header in headers:
        made.add_column(plain(header), overflow="fold", vertical="top")
    return made


def show(console: Console, laid_out: Table | Text) -> None:
    """Print without the padding that rich leaves at the ends of lines."""
    for segments in console.render_lines(laid_out, pad=False):
        line = Text.assemble(*((part.text, part.style or "") for part in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def show_run(console: Console, run: StoredRun) -> None:
    episodes = run.overview
    tasks = plural(len(episodes[["suite", "task_id"]].drop_duplicates()), "task")
    done = plural(len(episodes), "episode")
    done = done if len(episodes) == run.planned else f"{done} of {run.planned:,}"
    suites = ", ".join(run.info.selected)
    turns = plural(run.info.settings.max_turns, "turn")
    show(console, plain(f"{suites}: {tasks}, {done}, at most {turns} each", "bold"))
    has_variants = episodes["variant"].nunique() > 1
    for (model, variant), of_model in episodes.groupby(["model", "variant"], sort=False):
        console.print()
        name = run.info.models[str(model)].model
        title = model if str(model).endswith(name) else f"{model} ({name})"
        show(console, plain(f"{title}, {variant}" if has_variants else title, "bold"))
        show(console, _rates(of_model))
        for note in _notes(of_model):
            show(console, note)
    if (episodes["status"] == "scored").any():
        console.print("\nEach cell: rate, n = tasks that it applies to, [95% interval].")
    show_spending(console, run)


def show_spending(console: Console, run: StoredRun) -> None:
    episodes = run.overview
    if replayed := int(episodes["replayed_turns"].sum()):
        console.print(f"Replies from the reply cache: {replayed:,} of {episodes['turns'].sum():,}.")
    for model, usd in run.spending.items():
        show(console, plain(f"Spent by this run on {model}: {dollars(usd)}."))


def show_estimate(console: Console, estimate: pd.DataFrame) -> None:
    laid_out = table("model", "episodes", "requests", "tokens in", "tokens out", "cost", "at most")
    for column in laid_out.columns[1:]:
        column.justify = "right"
    rows = list(estimate.itertuples(index=False, name=None))
    if len(rows) > 1:
        rows.append(("all", *estimate.iloc[:, 1:].sum(skipna=False)))
    for model, *counts, cost, most in rows:
        prices = ("unknown" if pd.isna(usd) else dollars(usd) for usd in (cost, most))
        laid_out.add_row(plain(model), *(f"{count:,.0f}" for count in counts), *prices)
    show(console, laid_out)


def show_transcripts(console: Console, transcripts: Sequence[Transcript]) -> None:
    """One task's episodes, side by side as far as the width allows."""
    case = transcripts[0].case
    show(console, plain(f"{case.suite}: {case.spec.id}  {' '.join(case.spec.tags)}", "bold"))
    opening = table("", "")
    opening.add_row("user: ", plain(case.task.user))
    opening.add_row(
        "expected: ", plain("\n".join(shorten(s, 200) for s in wording.expectation(case)))
    )
    show(console, opening)
    across = max(1, min(len(transcripts), console.width // _NARROWEST_TRANSCRIPT))
    for start in range(0, len(transcripts), across):
        group = transcripts[start : start + across]
        columns = table(*map(_title, group))
        columns.padding = (0, 1, 0, 0)
        for column in columns.columns:
            column.width = console.width // across - 2
        columns.add_row(*map(_dialogue, group))
        columns.add_row(*map(_verdicts, group))
        console.print()
        show(console, columns)


def _rates(episodes: pd.DataFrame) -> Table:
    titles = [wording.METRIC_TITLES[metric].replace(" ", "\n") for metric in HEADLINE_METRICS]
    rates = table("strategy", *titles)
    for column, width in zip(rates.columns, (13, 12, 12, 12, 12, 12), strict=True):
        column.width = width
    for strategy, rows in summarise(episodes, HEADLINE_METRICS).groupby("strategy", sort=False):
        if rows["convention"].iloc[0].endswith("unsupported"):
            rates.add_row(plain(strategy), plain("unsupported", "yellow"))
            continue
        cells = [
            plain(f"{wording.percent(rate):<4} n={n}\n", "bold" if position == 0 else "")
            + plain(wording.interval(low, high), "dim")
            for position, (rate, n, low, high) in enumerate(
                rows[["rate", "n", "low", "high"]].itertuples(index=False)
            )
        ]
        rates.add_row(plain(strategy), *cells)
    return rates


def why_unscored(episodes: pd.DataFrame) -> list[str]:
    return [
        f"{len(unscored)} {status}: {unscored['reason'].mode().iloc[0]}"
        for status, unscored in episodes[episodes["status"] != "scored"].groupby("status")
    ]


def _notes(episodes: pd.DataFrame) -> list[Table]:
    sections: dict[str, list[tuple[str, str]]] = {
        "As sent": [],
        "Commonest failures": [],
        "Success without repairs": [],
        "Not scored": [],
    }
    for name, cell in episodes.groupby("strategy", sort=False):
        strategy = str(name)
        unrepaired = summarise(cell, ["success_unrepaired"]).iloc[0]
        remarks = unrepaired["convention"].removeprefix(strategy).removesuffix(", unsupported")
        if remarks:
            sections["As sent"].append((strategy, remarks.removeprefix(", ")))
        commonest = cell["failure"].value_counts().head(3)
        if counts := [f"{wording.cause(str(cause))} {n}" for cause, n in commonest.items()]:
            sections["Commonest failures"].append((strategy, ", ".join(counts)))
        if cell["success"].sum() != cell["success_unrepaired"].sum():
            bounds = wording.interval(unrepaired["low"], unrepaired["high"])
            rate = f"{wording.percent(unrepaired['rate'])} n={unrepaired['n']} {bounds}"
            sections["Success without repairs"].append((strategy, rate))
        sections["Not scored"] += [(strategy, why) for why in why_unscored(cell)]
    return [_section(title, lines) for title, lines in sections.items() if lines]


def _section(title: str, lines: list[tuple[str, str]]) -> Table:
    section = table("", "")
    section.columns[0].width = 13
    section.title, section.title_justify, section.expand = plain(f"\n{title}", "bold"), "left", True
    section.columns[1].ratio = 1
    for strategy, text in lines:
        section.add_row(plain(strategy), plain(text))
    return section


def _title(transcript: Transcript) -> str:
    remarks = (r for step in transcript.episode.turns if step.reply for r in step.reply.convention)
    repeat = f", repeat {transcript.repeat}" if transcript.repeat else ""
    variant = "" if transcript.variant == ORIGINAL else f", {transcript.variant}"
    was_replayed = any(step.reply and step.reply.replayed for step in transcript.episode.turns)
    said = [transcript.strategy, *dict.fromkeys(remarks), *(["replayed"] if was_replayed else [])]
    return f"{transcript.model}{variant}{repeat}\n{', '.join(said)}"


def _dialogue(transcript: Transcript) -> Text:
    lines = []
    for line in dialogue(transcript.episode):
        cut = " … (see --raw)" if len(line.text) > LONGEST_LINE else ""
        said = plain(line.text[:LONGEST_LINE] + cut, _STYLES.get(line.speaker, ""))
        lines.append(plain(f"{line.speaker}: ", "dim") + said)
    return Text("\n").join(lines)


def _verdicts(transcript: Transcript) -> Text:
    if not transcript.verdicts:
        return plain(f"\nNOT SCORED: {transcript.episode.ending}", "yellow")
    lines = []
    for metric, verdict in transcript.verdicts.items():
        if metric == "success":
            word, style = ("PASS", "bold green") if verdict.value else ("FAIL", "bold red")
            lines.append(plain(f"\n{word}: {verdict.reason}", style))
        elif verdict.value is not None:
            answer = "yes" if verdict.value else "no"
            lines.append(plain(f"{wording.METRIC_TITLES[metric]}: {answer}, {verdict.reason}"))
    return Text("\n").join(lines)
