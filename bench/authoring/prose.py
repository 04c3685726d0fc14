"""What a description says, as far as its wording shows. English and Chinese are read."""

import re

_HAN = re.compile(r"[\u4e00-\u9fff]+")
_OTHER_LETTER = re.compile(r"[^\W\d_a-zA-Z\u4e00-\u9fffµμ]")
_SAYS_WHEN = re.compile(
    r"\b(when|whenever|if|unless|only|before|after|once|until|instead|rather than|first"
    r"|use[ds]?|useful|helpful|call (this|it)|(good|best|ideal|meant|intended|suitable) for"
    r"|not|no|never|cannot|\w+n['’]t|except|requires?|needs?)\b|(^|\. )for\b"
    r"|用于|用来|适用|适合|使用|调用|[请改应才可]用|当(?![前天日地])|如果|若|仅|只|需|须|先"
    r"|(?<![实小同及临即按定])时(?![间刻区段长])|之[前后]|[前后][，,才再]|不|无法|勿",
    re.IGNORECASE | re.ASCII,
)
_EXAMPLES = re.compile(
    r"(\be\.?g\b|\bsuch as\b|\bfor (example|instance)\b|\bexamples?\b|\blike\b|如|示例).*"
    r"|^.*(\betc\b|等|\.\.\.|…)|^.*(\bcomma\b|逗号).*",
    re.IGNORECASE | re.DOTALL,
)
_WORD = r"[\w.+-]{1,24}"
_QUOTED = r"[\"'`“‘「][^\"'`“”‘’「」,]{1,24}[\"'`”’」]"
_BETWEEN = r"\s*(?:,?\s*\bor\b|[,，、|/]|或者?)\s*"
_END = r"\s*(?:[).。）]|$)"
_LISTS_VALUES = re.compile(
    rf"(?:\b(?:one of|(?:allowed|valid|possible|accepted|supported) values(?: are)?|options"
    rf"|choices|either|must be)\b|可选值?|取值|只能|必须|枚举值?)[为是]?\s*[:：]?\s*[\[(]?"
    rf"(?:{_QUOTED}|{_WORD}){_BETWEEN}(?:{_QUOTED}|(?!an?\b|the\b){_WORD})"
    rf"|{_QUOTED}{_BETWEEN}{_QUOTED}"
    rf"|(?:[:：(（,，]|^(?-i:(?=[a-z])))\s*(?:{_WORD}\s*[,，、]\s*){{0,30}}{_WORD}"
    rf"\s*(?:,?\s*\bor\b|或者?|\|)\s*{_WORD}{_END}"
    rf"|[:：(（]\s*(?:{_WORD}\s*[,，、|]\s*){{2,30}}{_WORD}{_END}",
    re.IGNORECASE,
)
_FILLERS = frozenset({"a", "an", "the", "of", "for", "to", "in", "by", "and", "this", "it", "is"})
_LONGEST = 4000  # characters read, which bounds the time that the patterns take


def says_when(description: str) -> bool:
    """A limit ("Not for other days.") counts. Other languages get the benefit of the doubt."""
    return bool(_SAYS_WHEN.search(description) or _OTHER_LETTER.search(description))


def listed_values(description: str) -> str | None:
    """The words that list a closed set of values. Examples are no such list."""
    found = _LISTS_VALUES.search(_EXAMPLES.sub("", description[:_LONGEST]))
    return found[0].strip(" :：,，(（)）.。") if found else None


def about(parameter: str, description: str) -> list[str]:
    """The sentences of a tool's description that begin with a parameter's name."""
    begins = re.compile(rf"\W*(the )?`?{re.escape(parameter)}(?![a-z0-9_])", re.IGNORECASE)
    return list(filter(begins.match, re.split(r"\n|。|(?<=\w\w)\. ", description[:_LONGEST])))


def terms(text: str) -> frozenset[str]:
    """Words, and for Chinese, which has no spaces, each pair of neighbouring characters."""
    words = re.findall(r"[^\W_]+", _HAN.sub(" ", text.casefold()))
    pairs = [run[i : i + 2] for run in _HAN.findall(text) for i in range(max(len(run) - 1, 1))]
    return frozenset([*(word.removesuffix("s") for word in words if word not in _FILLERS), *pairs])
