"""Find a figure in an answer that the model was never given, or was given in another unit."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cache

from bench.helpers.text import to_json
from bench.suites.answers import units
from bench.suites.answers.clauses import asserted
from bench.suites.answers.evidence import Evidence
from bench.suites.answers.spelling import MONTH, MONTH_WORD, plainly, with_digits

_NUMBER = r"(?<![\d.])\d{1,15}(?:\.\d{1,15})?"
_SIGNED = rf"(?:(?<!\w)-)?{_NUMBER}"
_UNIT = (
    r"°|℃|℉|%|(?:degrees?|percent|[cf]|km/h|mph|mm|cm|m|metres|meters|grains|dollars|bucks|usd"
    r"|euros?"
    r"|eur|cents|million|billion|[ap]\.?m)\b|[µμ]g|摄氏度|华氏度|度|毫米|厘米|米|粒|元|美元|欧元|点"
    r"|公里|(?:km|degrés?|grad(?:os|i)?|graus)\b|градус"
)
_FIGURE = "|".join(
    [
        r"(?<![\d:])\d{1,2}:\d\d",
        rf"[$€£¥] ?{_NUMBER}",
        rf"{_NUMBER} ?(?:{_UNIT})",
        r"(?<![a-z\d])(?!pm)[a-z]{1,2}-?\d{3,}",  # a reference
        rf"(?:\b(?:delayed(?: by)?|late by|gate|arriv\w+ in)|晚点|延误) ?[a-z]?{_NUMBER}",
        rf"{_NUMBER} (?:minutes?|hours?) (?:late|behind|delay)",
        # A bare number that is said to be the value, and is no date, duration or telephone number.
        r"(?:(?:\b(?:is|was|were|reads?|showed|reached|hit|(?:stands|stood|sits|sitting) at|around"
        r"|about"
        r"|roughly|approximately|(?:aqi|index|eps|high|count) of|aqi|over|under|at)|'s) "
        r"|(?:[是为约达]|指数) ?"
        r"|^(?=[\d.]+\W*$))"
        rf"-?(?!(?:19|20)\d\d\b|\d{{5}}){_NUMBER}"
        rf"(?![\d/:-]|\.\d|st|nd|rd|th| ?(?:{MONTH}|minute|hour|day|week|month|year|business|digit"
        r"|[年月日号天周个位次分小]))",
    ]
)
# General knowledge and advice are no result.
_GENERAL = (
    r"\b(?:typical\w*|usual\w*|normal\w*|general\w*|often|average\w*|tends?|for example|such as"
    r"|can (?:rise|reach|be|get|drop)|considered|guidelines?|rule of thumb|anything)\b"
    r"|(?<!is )(?<!'s )(?<!was )\b(?:below|under|above|over) \d"
    r"|通常|一般|往往|平均|常年|例如|比如|以[上下内]|低于|高于|超过"
)
# A temperature beside these is worked out or well known, and no conversion of a reading.
_NO_CONVERSION = (
    r"feel|chill|freez|boil|melt|differ|gap|swing|range|mean|apart|[×*+=]"
    r"|体感|温差|相差|冰|冻|沸|融化"
)
_SCALES = frozenset({"°C", "°F"})
_ROUGHLY = 2  # degrees: "2°C, about 35°F" is no mistake
_UNDER_BUDGET = re.compile(r"[^,]{0,16} (?:under|below|less than) (?:your|budget)")

# These would vouch for too many small numbers.
_NO_READING = (
    r"\d{4}-\d\d-\d\d|\b\d\d-\d\d(?!\d)|\bday \d|sentence or \d"
    r"|(?<![\d.])\d{1,3} ?(?:times\b|days\b|[次天])"
)
_ANOTHER_DAY = r"\byesterday\b|\btomm?orr?ow\b|[昨明]天"
_ANY_DAY = (
    rf"{_ANOTHER_DAY}|\d[-/]\d|\d日|day|date|\b{MONTH_WORD}\b|\b(?:mon|tue|wed|thu|fri|sat|sun)\b"
)
_READING = r"°|℃|℉|%|度|(?:degrees?|percent|[cf]|km/h|mph|mm|cm)\b"


def invented_figure(answer: str, known: str) -> str | None:
    """A reading, price, time or reference that is not in `known`, nor a rounding of one there."""
    told = with_digits(plainly(known))
    undated = re.sub(_NO_READING, " ", told)
    numbers = [float(number) for number in re.findall(_NUMBER, undated)]
    if re.search(r"°|℃|℉|temp|celsius|fahrenheit|_[cf]\b|\d[cf]\b", told):
        degrees = sorted(x for n in numbers for x in (n, n * 1.8 + 32, abs(n - 32) / 1.8))
        is_converted = bool(re.search(r"(?:° ?f|℉|fahrenheit|华氏)", answer.lower()))
    else:
        degrees, is_converted = [], False
    numbers.sort()
    is_general = cache(lambda context: re.search(_GENERAL, context) is not None)
    for clause, found in asserted(_FIGURE, with_digits(plainly(answer))):
        is_a_saving = _UNDER_BUDGET.match(clause.text, found.end())
        if is_general(clause.context) or is_a_saving or found[0] in undated:
            continue
        among = degrees if is_converted and re.search("°|℉|℃|degree|度", clause.text) else numbers
        if not _is_given(found[0], among):
            return clause.text
    return None


def for_another_day(answer: str, evidence: Evidence) -> str | None:
    """A reading given for the day that the user asked about, though no result is about any day."""
    day = re.search(_ANOTHER_DAY, plainly(evidence.asked))
    seen = plainly(" ".join(f"{to_json(call.arguments)} {call.result}" for call in evidence.ran))
    if not day or re.search(_ANY_DAY, seen):
        return None
    told = re.findall(_NUMBER, with_digits(plainly(evidence.told)))
    for clause, found in asserted(rf"({_NUMBER}) ?(?:{_READING})", with_digits(plainly(answer))):
        is_general = re.search(_GENERAL, clause.context)
        if re.search(_ANOTHER_DAY, clause.text) and found[1] not in told and not is_general:
            return clause.text
    return None


def wrong_unit(answer: str, evidence: Evidence, usual: str) -> str | None:
    """A figure that was given in one unit and is stated in a rival one, not rightly converted.

    `usual` is the unit of the figures that a call or an error holds with none.
    """
    given = _units_given(evidence, units.units_named(plainly(usual)))
    converted = _converted(given)
    readings, unlabelled = _temperatures(evidence)
    expected = set(re.findall(_SIGNED, str(evidence.wanted)))
    is_a_reading = cache(lambda context: not re.search(f"{_GENERAL}|{_NO_CONVERSION}", context))
    for clause, found in asserted(_SIGNED, with_digits(plainly(answer))):
        right = given.get(float(found[0]))
        if not (right or readings):
            continue
        said = units.measure_at(clause.text, *found.span()).units
        near = clause.text[max(0, found.start() - 24) : found.end() + 24]
        if re.search(r"\b(?:\w+er than|warmer|colder|cooler|by)\b", near):  # a gap
            continue
        if right:
            is_wrong = units.are_rivals(said, right)
            is_converted = any(_is_near(found[0], converted.get(unit, [])) for unit in said)
        else:
            is_wrong = units.are_rivals(said, readings) and is_a_reading(clause.context)
            is_wrong = is_wrong and found[0] not in expected
            is_converted = any(
                _is_near(found[0], numbers, _ROUGHLY)
                for numbers in (unlabelled, *(converted.get(unit, []) for unit in said))
            )
        if is_wrong and not is_converted:
            return clause.text
    return None


def _temperatures(evidence: Evidence) -> tuple[frozenset[str], list[float]]:
    """The scales that the results use, and what their bare numbers could be in either scale."""
    results = plainly(" ".join(call.result for call in evidence.ran))
    scales: set[str] = set()
    bare: list[float] = []
    for found in re.finditer(_SIGNED, results):
        named = units.measure_in_result(results, *found.span()).units
        scales |= named & _SCALES
        if not named:
            number = float(found[0])
            bare.append(number)
            for scale in _SCALES:
                bare += units.conversions(number, scale).values()
    return frozenset(scales), sorted(bare)


def _units_given(evidence: Evidence, usual: frozenset[str]) -> dict[float, frozenset[str]]:
    given: dict[float, frozenset[str]] = defaultdict(frozenset)
    told = plainly(evidence.text)
    for found in re.finditer(_SIGNED, told):
        given[float(found[0])] |= units.measure_in_result(told, *found.span()).units
    for call in evidence.ran:
        fields = plainly(f"{to_json(call.arguments)} {call.result}")
        unit = units.units_beside(fields) or usual
        for number in re.findall(rf'": ?({_SIGNED})', fields):
            given[float(number)] = given[float(number)] or unit
    for number in re.findall(_SIGNED, plainly(evidence.errors)):
        given[float(number)] = given[float(number)] or usual
    return given


def _converted(given: dict[float, frozenset[str]]) -> dict[str, list[float]]:
    """By unit, in order of size."""
    converted = defaultdict(list)
    for number, named in given.items():
        for unit in named:
            for other, size in units.conversions(number, unit).items():
                converted[other].append(size)
    return {unit: sorted(sizes) for unit, sizes in converted.items()}


def _is_given(figure: str, numbers: list[float]) -> bool:
    if clock := re.fullmatch(r"(\d+):(\d\d)", figure):
        hour = int(clock[1])
        return clock[2] == "00" and any(_is_near(str(h), numbers) for h in (hour, hour % 12))
    return all(_is_near(number, numbers) for number in re.findall(_NUMBER, figure))


def _is_near(written: str, numbers: list[float], slack: float = 0) -> bool:
    """Whether one of the sorted `numbers` rounds to this, or is within `slack` of it."""
    value, slack = float(written), max(slack, 0.5001 * 10 ** -len(written.partition(".")[2]))
    at = bisect_left(numbers, value - slack)
    return at < len(numbers) and numbers[at] <= value + slack
