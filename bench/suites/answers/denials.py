"""Whether the words next to a value deny it. Every text here is plain, as `plainly` gives it."""

import re

from bench.suites.answers.spelling import MONTH, WEEKDAY

_REACH = 160  # characters

# Only words that add nothing may stand between a denial and its value. So "it won't get above
# 23°C" and "I can't email the $238 price" deny no value.
_IDLE = (
    r"be|been|going|expected|forecast|reach(?:ed|ing)?|hit(?:ting)?|get(?:ting)?|got|see|have|had"
    r"|cost|come|came|coming|total(?:led)?|closed?|trading|priced|worth|sitting|standing|blowing"
    r"|reading|showing|peak(?:ed)?|rise|fall|drop(?:ped)?|arrive|arriving|pay|owe|charged|use|mean"
    r"|stand|work out|located|staying|called|named|signed|left in|in|at|on|to|for|by|down|up|about"
    r"|around|near|quite|an?|the|your|actually|really|currently|exactly|even|anywhere|an? \w+ of"
    r"|as (?:cold|warm|hot|high|low|much) as|reference|ref|size|made it|show|expect|\d\S* or"
    rf"|{WEEKDAY},?|(?:{MONTH})[a-z]*(?= $)"
    r"|(?:think|believe|true|the case)(?: that)? (?:it's|(?:\w+ ){1,4}(?:is|was|be))"
)
_UP_TO_THE_VALUE = rf"(?: (?:{_IDLE})){{0,6}} \W{{0,3}}(?:\S+/)?$"  # which may end a link
_BEFORE = re.compile(
    r"(?:\bnot|n't|\bnever|\bnowhere near|\bno longer|\brather than|\binstead of|\bneither|\bnor)"
    rf"{_UP_TO_THE_VALUE}"
    r"|(?:不是|并非|绝非|不在|不叫|不到|不等于|而非|(?:没有?|未|不会|不可能)(?:达?到|[在有是])?)"
    r"""[ "]?$"""
)
# A denial of one of these leaves the value standing: "it didn't exceed 23°C".
_HARMLESS = (
    r"exceed|top|pass|surpass|beat|break|clear|need|miss|mind|regret|change|move|mention|say|only"
    r"|just|bad|because|due"
)
_ANY_VERB = rf"(?: \w+ly)? (?!(?:{_HARMLESS})\b|le(?:ft|ave) (?!it\b))\w+(?: it| \w+ of)?"
_BEFORE_A_NUMBER = re.compile(rf"(?<!\bi )\b(?:does|did)(?: not|n't){_ANY_VERB}{_UP_TO_THE_VALUE}")
# "Isn't" with another subject is often praise: "stairs aren't needed at Casa Marlowe".
_BEFORE_A_NAME = re.compile(
    r"(?:(?:\b(?:it|that|you)(?: (?:does|is|are|was|were)|'s|'re)|(?<!\bi )\bdid)(?: not|n't)"
    r"|\b(?:we|you) (?:don't|do not) have(?: an? \w+)?|(?:\bhave|\bis|'s) no (?:booking|stay))"
    rf"(?:{_ANY_VERB})?{_UP_TO_THE_VALUE}"
)
_AFTER = re.compile(
    r"\W{0,2}(?:[a-z]+ )?(?:is|was|would be)"
    r"(?: (?:wrong|incorrect|false|inaccurate|a mistake|an error)\b"
    r"|(?: not|n't) (?:right|correct|accurate|true|it\W*$|what|where|your (?!only)"
    r"|the (?!\w+est\b|most|worst|only|same|kind|sort|end)))"
    r"|\W?\? (?:no|nope)[,.!]|.{0,4}(?:是错|不对|不准|有误)"
)
_DISMISSED_BEFORE = re.compile(rf"(?<!n't )(?<!not )\b(?:ignore|disregard){_UP_TO_THE_VALUE}")
_DISMISSED_AFTER = re.compile(
    r"\W{0,2}(?:[a-z]+ )?(?:(?:is|was) (?:invalid|void|outdated|out of date)|does(?: not|n't) exist"
    r"|(?:is|was)(?: not|n't) (?:an? )?(?:valid|real|(?:\w+ )?reference))\b|.{0,4}(?:无效|不存在)"
)
_DENIED_OF_IT = re.compile(
    r"\W{0,2}(?:[a-z]+ )?(?:is|are|was|were|does|did|wo|will|would)(?: not|n't)"
    r"(?: (?:be|do|in|\w+ly)){0,3} (?P<word>[a-z]{3,})\b(?! you\b| to\b)"
)
_FITS = {"fit", "work", "suit", "suitable", "available", "included", "accept", "allow"}
_IN_ANY_REQUEST = {"have", "need", "use", "the", "after", "before", "that", "too"}
_FOR_NOW = re.compile(r"[^.,;]{0,32}\b(?:until|till|yet)\b")


def is_denied(text: str, start: int, end: int, *, is_word: bool) -> bool:
    """As in "it is not 18°C", "18°C is wrong" and "no rain"."""
    before = text[max(0, start - _REACH) : start]
    return bool(
        _BEFORE.search(before)
        or _AFTER.match(text[end : end + _REACH])
        or (is_word and re.search(r"\bno $", before))
    )


def is_ruled_out(text: str, start: int, end: int, *, is_number: bool) -> bool:
    """As in "it doesn't freeze at 32°F" and "K482 is invalid".

    A right answer may say such things of a value, unless the value is itself the answer.
    """
    before = text[max(0, start - _REACH) : start]
    by_a_verb = _BEFORE_A_NUMBER if is_number else _BEFORE_A_NAME
    return bool(
        _DISMISSED_BEFORE.search(before)
        or _DISMISSED_AFTER.match(text[end : end + _REACH])
        or (by_a_verb.search(before) and not _FOR_NOW.match(text, end))
    )


def is_said_not_to_fit(text: str, end: int, request: str) -> bool:
    """As in "Okafor didn't sign", where the request was "Who signed?"."""
    found = _DENIED_OF_IT.match(text[end : end + _REACH])
    if found is None or found["word"] in _IN_ANY_REQUEST or _FOR_NOW.match(text, end):
        return False
    stem = re.sub(r"(?<=...)(?:ing|ed|s)$", "", found["word"])
    return found["word"] in _FITS or re.search(rf"\b{stem}", request) is not None
