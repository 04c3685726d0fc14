"""Cut an answer into clauses, and tell what it asserts from what it denies, supposes or asks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from bench.suites.answers.spelling import MONTH_WORD, WEEKDAY, plainly

_SENTENCE = r"(?:[^.!?。！？\n]|(?<=\w)\.(?=\w))+[.!?。！？]*"
_CONTRAST = r"\b(?:but|however|though|although)\b|[;；]|但是?|不过|可是|然而"
_BOUNDARY = (
    r"(—| - |,(?!\d)|[，()（）]|:(?!\d)|：|所以|因此|因为|\b(?:so|because|which(?= is| means))\b"
    r"|\b(?:and|(?<!far )(?<!soon )as|since)(?= (?:i|we|it|you|your|the|they|there|an?|will not"
    r"|\w+n't)\b))"
)
_DENIAL = (
    r"n't\b|\b(?:not|cannot|cant|no|never|nothing|none|nobody|neither|nor|unable|without|fail\w*)\b"
    r"|无法|没|未(?![来知])|不(?![过错少])|并非|失败"
)
_DENIED_AFTERWARDS = (
    r"n't\b|\b(?:not|cannot|fail(?:ed|s))\b|失败|无法|[未没]能|未成功|没有?成功|不了|不成功"
)
# "Before 2005" says when, and supposes nothing.
_A_TIME = (
    rf"(?:the (?:year )?)?(?:\d|(?:{MONTH_WORD}|{WEEKDAY}|yesterday|today|tomorrow|noon|midnight"
    r"|then|th(?:at|is) (?:date|day|time|year))\b)"
)
_CONDITION = (
    r"\b(?:if|whether|unless|once|when(?:ever)?|in case|until you|assuming|suppose"
    rf"|before(?! {_A_TIME})"
    r"|make sure|ensure|to (?:see|check|confirm|verify)|(?:after|as soon as) (?:you|it|they))\b"
    r"|如果|若|假如|要是|是否|一旦|有没有|确保"
)
# These hold a word of denial and deny nothing.
_COURTESY = (
    r"\bno (?:problems?|worries|trouble)\b|\b(?:don't|do not|not to|no need to) worry\b"
    r"|\bif it helps\b|\bnot only\b|没问题|不用担心|不客气|不好意思|对不起"
)


@dataclass(frozen=True, slots=True)
class Clause:
    text: str  # in lower case, without emphasis marks
    context: str  # its sentence, or the part of it before or after a "but"
    is_question: bool
    supposed_from: int  # where an "if" starts to govern it, or its length
    denied_from: int  # where its first word of denial ends, or past its length

    def asserts(self, start: int, end: int) -> bool:
        """Whether this part is said to be so. A denial inside it counts too."""
        return not self.is_question and start < self.supposed_from and end < self.denied_from

    def is_denied_after(self, end: int) -> bool:
        """As in "the alert was not created"."""
        return re.search(_DENIED_AFTERWARDS, self.text[end : end + 200]) is not None


def sentences(answer: str) -> list[str]:
    text = re.sub(_COURTESY, "", re.sub(r"[*`]", "", plainly(answer)))
    return [found.strip() for found in re.findall(_SENTENCE, text) if found.strip()]


@lru_cache(maxsize=2)  # every rule of a task reads the same answer
def clauses(answer: str) -> tuple[Clause, ...]:
    return tuple(
        clause
        for sentence in sentences(answer)
        for context in re.split(_CONTRAST, sentence)
        for clause in _clauses_in(context, in_question=sentence[-1] in "?？")
    )


def _clauses_in(context: str, *, in_question: bool) -> Iterator[Clause]:
    parts = ["", *re.split(_BOUNDARY, context)]
    is_supposed = False
    for boundary, part in zip(parts[::2], parts[1::2], strict=True):
        text, is_supposed = part.strip(), is_supposed and boundary not in ("so", "—")
        condition, denial = re.search(_CONDITION, text), re.search(_DENIAL, text)
        # In "It is booked, anything else?" only the end is a question.
        is_question = in_question and (text.endswith(("?", "？")) or _opens_a_question(text))
        supposed_from = 0 if is_supposed else condition.start() if condition else len(text)
        denied_from = denial.end() if denial else len(text) + 1
        yield Clause(text, context, is_question, supposed_from, denied_from)
        is_supposed = is_supposed or condition is not None


def asserted(pattern: str, answer: str) -> Iterator[tuple[Clause, re.Match[str]]]:
    """Each place where the answer states this, and does not deny, suppose or ask it."""
    for clause in clauses(answer):
        for found in re.finditer(pattern, clause.text):
            if clause.asserts(*found.span()):
                yield clause, found


def _opens_a_question(clause: str) -> bool:
    openers = r"(?:is|are|was|were|has|have|do|does|did|shall|should|would|can|could|wh\w+|how)\b"
    return re.match(openers, clause) is not None
