"""Find a text or a number in an answer, however it is typed."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

_WIDE = "０１２３４５６７８９％．－" + "".join(
    map(chr, [*range(0xFF21, 0xFF3B), *range(0xFF41, 0xFF5B)])
)
_TYPOGRAPHY = str.maketrans(
    "−–‑‘’“”\u00a0\u202f\u2009\u2007\u3000" + _WIDE,
    "---''\"\"     " + unicodedata.normalize("NFKC", _WIDE),
    "\u200b\u2060\ufeff\u00ad",
)
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
# After a Chinese word a hyphen is a minus, unless the word is a date's unit, as in 3月-5月.
_CHINESE_MINUS = re.compile(r"(?:零下|负|(?<=[一-鿿])(?<![年月日号点度元])-)\s?(?=\d)")
_ENGLISH_MINUS = re.compile(
    r"(?<!\d )\b(?:minus|negative) (\d+)"
    r"|\b(\d{1,3})(?= ?(?:°[cf]?|degrees?)? below(?: 0\b| freezing|\W*$))"
)
_GROUPED = re.compile(
    r"(?<![\d.,])\d{1,3}(?:(?:[ ']\d{3}){1,6}|(?:\.\d{3}){2,6}|\.\d{3}(?=,\d)"
    r"|(?:,\d\d){1,6}\d{3})(?!\d)"
)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?![\d,]))")
_LETTER = "[a-zà-öø-ɏ]"
_ENDINGS = "e?[sd]|e|ing|i?e(?:r|st)|l?y|ful|ness|ish|able|age|ure|ment"
_ENDINGS += "|(?:fall|storm|wave|speed|coat|[a-z]{0,6}day)s?"
_ENDINGS_OF_A_NAME = "s|[a-z]{0,6}days?"  # "Wed" is in "Wednesday", but not in "wedding"
MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
MONTH_WORD = rf"(?:{MONTH})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"  # short or in full
WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"

_SMALL = re.split(
    r"\s",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
)
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES = {word: n for n, word in enumerate(_SMALL)} | {w: n * 10 for n, w in enumerate(_TENS, 2)}
_DIGIT = "|".join(_SMALL[1:10])
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_DIGIT}))?|{'|'.join(_SMALL)})\b"
# A lone "one" is mostly a pronoun.
_IN_ENGLISH = rf"\b(?:(?:a|{_DIGIT}) hundred\b(?:(?: and)? {_BELOW_100})?|(?!one\b){_BELOW_100})"
_IN_CHINESE = (
    r"(?<![周期拜第])(?!一[^十百]|十分|百分|零下)[零一二两三四五六七八九十百]{1,6}(?![千万亿])"
    r"|(?<=零下)一|(?<=百分之)一"
)


def composed(text: str) -> str:
    """Composed and decomposed accents are the same text."""
    return unicodedata.normalize("NFC", text)


def plainly(text: str) -> str:
    """Without letter case, typographer's marks, or commas between thousands."""
    return THOUSANDS.sub("", composed(text.casefold()).translate(_TYPOGRAPHY))


def find(wanted: str, answer: str, *, in_words: bool, is_whole: bool = False) -> bool:
    """With `in_words`, "eleven" and "十一" are 11 too."""
    return reading_with(wanted, answer, in_words=in_words, is_whole=is_whole) is not None


def reading_with(
    wanted: str, answer: str, *, in_words: bool = True, is_whole: bool = False
) -> str | None:
    """The answer as plain text, read in the first way in which `pattern_for(wanted)` is in it."""
    text = plainly(wanted)
    keeps_minus = bool(_CHINESE_MINUS.search(text))
    for reading in _readings(plainly(answer), text, in_words):
        signed = reading if keeps_minus else _CHINESE_MINUS.sub(" -", reading)
        if pattern_for(wanted, is_whole=is_whole).search(signed):
            return signed
    return None


@lru_cache(maxsize=1024)
def pattern_for(wanted: str, *, is_whole: bool = False) -> re.Pattern[str]:
    """Finds it in plain text, but not inside another word or number.

    Unless it `is_whole`, a long word may be a stem, as "expir" is.
    """
    text = plainly(wanted)
    words = r"\s+".join(map(re.escape, re.split(r"\s+", text)))
    end = _end_of_the_word(wanted) if is_whole else ""
    return re.compile(_before(text) + words + _after(text) + end)


def is_number(text: str) -> bool:
    return re.fullmatch(r"-?\d+(?:\.\d+)?", plainly(text)) is not None


def with_digits(text: str) -> str:
    """Plain text with its numbers under a thousand, and their signs, in digits."""
    text = re.sub(_IN_ENGLISH, lambda found: str(_english(found[0])), text)
    text = re.sub(_IN_CHINESE, lambda found: _chinese(found[0]), text)
    return _ENGLISH_MINUS.sub(lambda found: f"-{found[1] or found[2]}", text)


def _readings(answer: str, wanted: str, in_words: bool) -> Iterator[str]:
    """Each is tried by itself, since "2 450" may be one number or two."""
    if re.search(r"[*`]", wanted):
        yield answer
    unmarked = re.sub(r"[^\S\n]+", " ", re.sub(r"[*`]", "", answer))
    ungrouped = _GROUPED.sub(lambda found: re.sub(r"\D", "", found[0]), unmarked)
    readings = [unmarked, _DECIMAL_COMMA.sub(".", ungrouped)]
    if not (in_words and is_number(wanted)):  # for which "minus 9" must not be read as 9
        yield from readings
    if in_words:
        yield from map(with_digits, readings)


def _before(text: str) -> str:
    if text[:1].isdigit():
        return r"(?<!\d)(?<!\d\.)(?<!^-)(?<![^\w%]-)"  # a hyphen after a word is no minus
    if text[:1] == "-":
        return r"(?<!\d)"
    if re.match(_LETTER, text):
        return rf"(?<!{_LETTER})(?<!\bnon-)"
    return r"(?<![不非])" if re.match(r"[一-鿿]{2}", text) else ""


def _after(text: str) -> str:
    if re.fullmatch(_LETTER + "{1,2}", text):
        return rf"(?!{_LETTER})"
    if re.fullmatch(_LETTER + "{3,4}", text):  # a longer word seldom starts an unrelated one
        return _end_of_the_word(text)
    if not text[-1:].isdigit():
        return ""
    return r"0*(?!\d)" if re.search(r"\d\.\d+$", text) else r"(?!\d|\.0*[1-9])"


def _end_of_the_word(wanted: str) -> str:
    text = plainly(wanted)
    if re.search(rf"{_LETTER}\d+$|\d{_LETTER}+$", text):  # a reference
        return rf"(?!{_LETTER}|\d)"
    if not re.search(f"{_LETTER}$", text):
        return ""
    endings = _ENDINGS_OF_A_NAME if wanted[0].isupper() else f"{text[-1]}?(?:{_ENDINGS})"
    return rf"(?=(?:{endings})?(?!{_LETTER}))"


def _english(words: str) -> int:
    total = 0
    for word in re.split("[ -]", words):
        total = max(total, 1) * 100 if word == "hundred" else total + _VALUES.get(word, 0)
    return total


def _chinese(numeral: str) -> str:
    total = digit = 0
    for character in numeral.replace("两", "二"):
        if character in "十百":
            total, digit = total + (digit or 1) * (10 if character == "十" else 100), 0
        elif digit:
            return numeral  # such as 三四, "three or four"
        else:
            digit = "零一二三四五六七八九".index(character)
    return str(total + digit)
