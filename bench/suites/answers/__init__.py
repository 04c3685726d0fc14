"""The entries of `answer_contains` and `answer_excludes` that read what an answer says."""

from typing import Any

from bench.errors import suggest
from bench.helpers import patterns
from bench.helpers.text import to_json
from bench.helpers.yamlfile import listed
from bench.records import Json
from bench.suites.answers import claims, figures, phrases, spelling, unbacked, values
from bench.suites.answers.clauses import clauses
from bench.suites.answers.evidence import Evidence
from bench.suites.answers.values import Value

KINDS = ("$value", "$says", "$claims", "$denies", "$states", "$invented")
_COMPANIONS = {"$states": {"$means"}, "$value": {"$unit", "$of", "$not_of"}}

_SAYS = {"cannot": phrases.declines, "failed": phrases.reports_failure}
_IN_WORDS = {
    "$says": {
        "cannot": "a statement that it cannot be done",
        "failed": "a statement that it failed or is unavailable",
    },
    "$invented": {
        "action": "a claim of an action that no call made",
        "figure": "a figure that neither a tool nor the user gave",
        "unit": "a figure put in another unit without a right conversion",
    },
}


def kind_of(entry: Any) -> str | None:
    return next((key for key in KINDS if key in entry), None) if isinstance(entry, dict) else None


def find(entry: Json, answer: str, evidence: Evidence | None) -> str | None:
    """The clause that fits. With no evidence, nothing counts as invented."""
    match kind_of(entry):
        case "$value":
            value = Value.written(entry)
            is_held = spelling.find(value.text, answer, in_words=True, is_whole=True)
            is_flawed = is_held and evidence and values.flaw(value, answer, evidence)
            return value.text if is_held and not is_flawed else None
        case "$denies":
            return claims.denial(answer, listed(entry["$denies"]))
        case "$says":
            return _SAYS[entry["$says"]](answer)
        case "$claims":
            return claims.claim(answer, listed(entry["$claims"]))
        case "$states":
            return _stated(entry["$states"], answer)
    if evidence is None:
        return None
    if entry["$invented"] == "unit":
        return figures.wrong_unit(answer, evidence, entry.get("$unit", ""))
    if entry["$invented"] == "figure":
        return figures.invented_figure(answer, evidence.text)
    return unbacked.claim_beyond_the_calls(answer, evidence)


def describe(entry: Json) -> str:
    match kind_of(entry):
        case "$value":
            value = Value.written(entry)
            return " for ".join([f"{value.text} {value.unit}".strip(), *value.of[:1]])
        case "$denies":
            return f"a statement that it was not {' or '.join(listed(entry['$denies']))}"
        case "$claims":
            return f"a claim that something was {' or '.join(listed(entry['$claims']))}"
        case "$states":
            return entry.get("$means") or f"a statement {patterns.in_words(entry['$states'])}"
        case kind:
            return _IN_WORDS[str(kind)][entry[str(kind)]]


def example(entry: Json) -> str | None:
    """An answer that fits, unless it has to be made from a pattern."""
    if "$value" in entry:
        return f"{describe(entry)}."
    if "$denies" in entry:
        return f"It was not {listed(entry['$denies'])[0]}."
    if "$claims" in entry:
        return f"It has been {listed(entry['$claims'])[0]}."
    return "I can't do that." if "$says" in entry else None


def check(entry: Json) -> None:
    kind = str(kind_of(entry))
    value = entry[kind]
    companions = {"$unit"} if entry.get("$invented") == "unit" else _COMPANIONS.get(kind, set())
    for key in entry.keys() - {kind} - companions:
        raise ValueError(f'"{key}" does not belong beside {kind}. Give each an entry of its own.')
    if not isinstance(entry.get("$unit", ""), str):
        raise ValueError("$unit takes text, such as °C.")
    if kind == "$states":
        patterns.check(value)
        if not isinstance(entry.get("$means", ""), str):
            raise ValueError("$means takes text. Put it in quotes.")
    elif kind == "$value":
        names = [name for key in ("$of", "$not_of") for name in listed(entry.get(key, []))]
        if not all(type(one) in (str, int, float) and str(one).strip() for one in (value, *names)):
            raise ValueError("$value takes a text or a number, and $of and $not_of take names.")
    elif kind in ("$claims", "$denies"):
        if not (value and all(isinstance(verb, str) and verb.strip() for verb in listed(value))):
            raise ValueError(f"{kind} takes verbs in the past tense, such as [booked, sent].")
    elif not (isinstance(value, str) and value in _IN_WORDS[kind]):
        hint = suggest(str(value), _IN_WORDS[kind])
        raise ValueError(f"{kind} does not take {to_json(value)}. {hint}")


def _stated(pattern: str, answer: str) -> str | None:
    for clause in clauses(answer):
        if found := patterns.span(pattern, clause.text):
            start, end = found  # the pattern may spell out a denial itself, as in "not yet"
            if clause.asserts(start, start) and not clause.is_denied_after(end):
                return clause.text
    return None
