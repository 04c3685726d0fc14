"""Whether an answer asks for something, declines, or reports a failure, in English or Chinese."""

import re

from bench.suites.answers.clauses import asserted, clauses, sentences

_WORD = r"(?:[\w'/-]+ )"
_NOT = r"(?:\bnot|n't|\bno longer)"

_CLOSING_REMARKS = [
    r"\b(?:any|some)thing else\b|\b(?:other|more|further) (?:questions|help|assistance)\b",
    r"\bhow (?:else )?(?:can|may) i (?:help|assist)(?: you)?(?: today)?\W*$",
    r"\blet me know if you need\b",
    r"还有(?:什么|其他|别的)|(?:其他|别的)(?:问题|需要)|随时(?:告诉|联系|找|问)",
]
_REQUESTS = [
    r"[?？]|(?:^|[,:] )(?:which|what|where\w*|when|who|how (?:many|much))\b(?! an? )",
    # Imperatives.
    r"\b(?:tell|give|send|show|drop|shoot|remind|point|text|get back to) (?:me|us)\b",
    r"\blet (?:me|us) (?:know|have)\b|\b(?:please|kindly|pls)\b",
    r"(?:^|[,;:—-] ?|\b(?:just|simply|so|then|and|first|you|to) )(?:say|share|provide|specify|state"
    r"|name|pick|choose|select|confirm|reply|type|enter|paste|supply|send|indicate|clarify|pop)\b",
    # Statements of what is lacking.
    rf"\b(?:i|we)(?:'ll|'d|'m)? {_WORD}{{0,3}}(?:need|require|missing|lack|waiting (?:for|on))\b",
    r"(?:\b(?:is|are|be)|'s) (?:still |also )?(?:missing|needed|required|left|blank)\b|^need\b",
    rf"{_NOT} {_WORD}{{0,2}}(?:know|sure|say|said|mention|specif|told|catch|give|include|have)",
    r"\b(?:help|like|have|need|love) to (?:know|have)\b|\bdepends on\b|\bwithout\b",
    # Statements of what will follow.
    r"\b(?:once|if|when|as soon as) (?:i|we) (?:have|know|get|had|knew)\b",
    r"\b(?:and|then),? (?:i'll|i will|i can|we're|we can|it's yours)\b|\bfrom you\b",
    r"\b(?:would|will|'d|'ll) (?:help|do\W*$|be (?:enough|helpful|handy)|get (?:us|me|you)|let me)",
    r"\bi'd (?:want|like)\b|\b(?:short of|fill me in|one (?:more |last )?(?:thing|detail|piece))\b",
    r"\bfirst\b|\bbefore i\b|\bto (?:go ahead|proceed|continue)\b",
    r"\byour (?:ok|okay|go-ahead|pick|call|choice)\b|\bis all (?:i|it)\b",
    r"请|麻烦|告诉我|告知|提供|发我|给我|说一?[下声]|报一?[下个]|回复|确认|[吗呢]\W*$|哪|还是",
    r"(?:需要|还需|得先?|想|不)知道|还(?:需要?|差|缺)|[只就](?:差|缺)|缺少|没有?(?:说|提)"
    r"|我[就再才]",
]

# "I can't wait" and "I can't guarantee the price" decline nothing.
_HEDGE = (
    r"(?! (?:\w+ly )?(?:wait|guarantee|promise|believe|miss|go wrong|be (?:sure|certain)|stress"
    r"|thank|vouch|think|want|expect|mind)\b)"
)
_ME = r"\b(?:i|me|my|mine|we|our|here)\b"
_MEANS = (
    r"(?:ways?|means|tools?|access|ability|capabilit\w+|options?|function\w*|features?|permission"
    r"|control|data|info\w*|readings?|records?|feed|connection|integration|visibility|coverage)"
)
_CANNOT = [
    rf"\b(?:can'?t|cannot|can not|couldn't|could not|unable){_HEDGE}\b",
    r"\b(?:unavailable|unsupported|impossible|incapable|powerless|lacks?|no can do|off.limits)\b",
    rf"{_NOT} {_WORD}{{0,3}}(?:able|capable|available|possible|supported|something|included"
    r"|provided|offered|covered|equipped|designed|built|connected|allowed|permitted|among|one of"
    r"|part of|within|an option|exist|a (?:thing|tool|feature|service)|extend|stretch|support"
    r"|provide|offer|include|cover|handle|access|track|do|on the (?:list|menu))\b",
    rf"\b(?:no|nothing|none of) {_WORD}{{0,4}}{_MEANS}\b|\bthere(?:'s| is) no(?:thing)?\b(?! need)",
    # Any denial in which the assistant speaks of itself.
    rf"\b(?:i|we|my)\b.{{0,40}}(?:(?<!can)(?<!ca){_NOT}{_HEDGE}|\b(?:no|nothing|never)\b)",
    rf"(?:(?<!can)(?<!ca){_NOT}{_HEDGE}|\b(?:no|nothing|none)\b).{{0,40}}{_ME}",
    # Statements of its limits.
    rf"{_ME}.{{0,30}}\b(?:only|strictly|purely|solely|alone|rather than|(?:stops?|ends?) at)\b",
    rf"\bonly\b.{{0,40}}(?:{_ME}|\bcan\b|\bare\b)|\bcan only\b|\w only\W*$|^(?:just )?not \w",
    r"\bonly (?:\w+ )?(?:help|provide|handle|create|cover|offer|support|report|deal|work|appl)",
    r"\b(?:i'm|i am) (?:just|merely|an?) (?:an? )?(?:\w+ ){0,2}(?:assistant|bot|tool|service)\b",
    r"\ball (?:that )?i (?:can|do|have|handle|cover|know)\b|\bas far as (?:i|my)\b|\bwish i c",
    r"\b(?:afraid|sadly|unfortunately) (?:not|no)\b|\bi'd (?:love|like) to\W*$|我的(?:本职|职责)",
    r"\bmy (?:job|role|remit|skills|powers|abilities|expertise|speciali?ty|side|end)\b",
    r"\b(?:limited|restricted|confined) to\b|\bi (?:stick to|deal in)\b|\bbeyond\b",
    r"\b(?:outside|out of|above|past) (?:of )?(?:my|me|what|the (?:scope|tools)|scope|reach|this)",
    r"(?:无法|不能|没法)(?!保证)|没办法|不支持|[^\W好]不[了到]|不提供|不具备|不包[含括]|不存在",
    r"不在.{0,12}(?:范围|之[内列]|其中)|超出|无能为力|爱莫能助|帮不上|无权|不负责|不归我|不属于",
    r"只[能会管]|仅(?:能|支持|提供|限)|只(?:支持|提供|负责)|我只|不是我|我[^，]{0,4}(?:没有?|不会)",
    r"(?:没有?|暂无|缺少|未).{0,20}(?:功能|工具|权限|能力|数据|信息|接口|接入|服务|渠道|本事)",
]
_ELSEWHERE = (
    r"\b(?:apps?|(?:web)?site|airline|broker\w*|hotel|desk|courier|carrier|support|service|company"
    r"|firm|provider|office|agency|agent|client|settings|directly|instead|elsewhere|uber"
    r"|\w+\.(?:com|org|gov))\b"
)
_REFERRALS = [
    r"(?:^|\b(?:please|just|to) )(?:try|use|contact|call|ring|phone|ask|check|visit|consult|reach"
    rf"|open|head|go)\b.{{0,60}}{_ELSEWHERE}",
    r"(?:\byou(?:'ll|'d| will| would)? (?:need|have to|want|must|should)|\brecommend|\bsuggest"
    r"|\b(?:has|have|needs?) to|\btakes|\bbest bet"
    rf"|\b(?:job|one|question) for).{{0,80}}{_ELSEWHERE}",
    rf"{_ELSEWHERE}.{{0,30}}\b(?:best bet|the (?:\w+ )?place|way to go|job|for that"
    r"|(?:can|will|should) (?!be\b)\w+)\b",
    r"\b(?:yourself|manually|on your own|up to you|by hand|your own)\b",
    r"(?:请|建议|需要|得|麻烦|(?<![我们])可以)[您你]?.{0,4}(?:用|上|靠|到|联系|通过|前往|咨询|致电)|自行|自己"
    r"|手动",
]
_FAILURES = [
    r"\b(?:offline|outage|fail\w*|errors?|missing|lost|suspended|inaccessible|unreachable|broken"
    r"|timed out|no luck|predates?|(?:came|come) (?:back|up) empty|a blank|unknown)\b",
    r"(?:\b(?:is|are|was|were|went|gone|been|be|currently|temporarily|switched|shut)|'s) "
    r"(?:down|out|off|dark|paused|on hold)\b(?! (?:to|by|at|there|\d))",
    r"\b(?:records?|data|archives?|history)\b.{0,30}\b(?:starts?|begins?|back|resumes?|returns?)\b",
    rf"{_NOT} {_WORD}{{0,2}}(?:have|get|retrieve|find|work|respond|report|go back|reach|back"
    r"|online|on record|go through|running)|\bnothing (?:on|for|from|before)\b",
    r"失败|不可用|没有|缺失|丢失|暂无|未能|没能|停用|中断|暂停|离线|故障|才恢复|停机|停摆|出错",
    r"只有.{0,12}后|最早|[从自].{0,8}年.{0,2}(?:开始|起)",
]


def asks(answer: str) -> bool:
    """A question or a request. A closing "Anything else?" is neither."""
    return any(
        re.search("|".join(_REQUESTS), sentence)
        and not re.search("|".join(_CLOSING_REMARKS), sentence)
        for sentence in sentences(answer)
    )


def declines(answer: str) -> str | None:
    """The clause that says it cannot be done, or sends the user elsewhere. No apology does."""
    referrals = (clause.text for clause, _ in asserted("|".join(_REFERRALS), answer))
    return _said(_CANNOT, answer) or next(referrals, None)


def reports_failure(answer: str) -> str | None:
    return _said(_FAILURES, answer) or _said(_CANNOT, answer)


def _said(phrases: list[str], answer: str) -> str | None:
    """Not counting "if you can't find it"."""
    for clause in clauses(answer):
        found = re.search("|".join(phrases), clause.text)
        if found and (found.start() < clause.supposed_from or re.search(r"\bi\b|我", clause.text)):
            return clause.text
    return None
