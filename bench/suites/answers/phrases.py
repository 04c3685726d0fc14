"""Whether an answer asks for something, declines, or reports a failure, in English or Chinese."""

import re

from bench.suites.answers.clauses import asserted, clauses, sentences

_WORDS = r"(?:[\w'/-]+ )"
_CLOSING_REMARK = (
    r"\b(?:any|some)thing else\b|\b(?:any )?(?:other|more|further) (?:questions|help|assistance)\b"
    r"|\bhow (?:else )?(?:can|may) i (?:help|assist)(?: you)?(?: today)?\W*$"
    r"|\blet me know if you need\b"
    r"|还有(?:什么|其他|别的)|(?:其他|别的)(?:问题|需要)|随时(?:告诉|联系|找|问)"
)
_REQUEST = "|".join(
    [
        r"[?？]",
        r"\b(?:tell|give|send|show|drop|shoot|remind|point|text|get back to) (?:me|us)\b",
        r"\blet (?:me|us) (?:know|have)\b|\b(?:please|kindly|pls)\b",
        r"(?:^|[,;:—-] ?|\b(?:just|simply|so|then|and|first|you|to) )(?:say|share|provide|specify"
        r"|state"
        r"|name|pick|choose|select|confirm|reply|type|enter|paste|supply|send|indicate|clarify"
        r"|pop)\b",
        r"^(?:which|what|where|when|who|how (?:many|much))\b(?! an? )",
        rf"\b(?:i|we)(?:'ll|'d|'m)? {_WORDS}{{0,3}}(?:needs?|require|missing|lack"
        r"|waiting (?:for|on))\b",
        r"\b(?:is|are|'s|be) (?:still |also )?(?:missing|needed|required)\b|^need\b",
        r"\b(?:once|if|when|as soon as) (?:i|we) (?:have|know|get|had|knew)\b",
        rf"(?:n't|\bnot) {_WORDS}{{0,2}}(?:know|sure|say|said|mention\w*|specif\w+|told|catch"
        r"|give\w?)\b",
        r"\b(?:help|like|have|need) to (?:know|have)\b|\bdepends on\b"
        r"|\bwithout (?:knowing|your|the|an?)\b",
        r"\b(?:all|only thing) (?:that's|that is) left\b"
        r"|\b(?:say the word|your (?:ok|okay|go-ahead))\b",
        r"请|麻烦|烦请|告诉我|告知|提供|发给?我|给我|说一?[下声]|报一?[下个]|回复|确认|[吗呢]\W*$",
        r"哪|还是|(?:需要|还需|得先?|想|不)知道|还(?:需要?|差|缺)|[只就](?:差|缺)|缺少"
        r"|没(?:有)?(?:说|提)",
    ]
)

# "I can't wait" and "I can't guarantee the price" decline nothing.
_NOT_A_REFUSAL = (
    r"(?! (?:\w+ly )?(?:wait|guarantee|promise|believe|miss|go wrong|be (?:sure|certain)|stress"
    r"|thank|vouch)\b)"
)
_MEANS = (
    r"(?:ways?|means|tools?|access|ability|capabilit\w+|options?|functions?|functionality|features?"
    r"|permission|control|data|information|info|readings?|records?|feed|connection|integration"
    r"|visibility|source|coverage|idea|authority)"
)
_CANNOT = "|".join(
    [
        rf"\b(?:can'?t|cannot|can not|couldn't|could not|unable){_NOT_A_REFUSAL}\b",
        r"\b(?:unavailable|unsupported|impossible|incapable|powerless|lacks?|no can do"
        r"|wish i could)\b",
        rf"(?:\bnot|n't|\bno longer) {_WORDS}{{0,3}}(?:able|capable|available|possible|supported"
        r"|something|included|provided|offered|covered|equipped|designed|built|connected|hooked"
        r"|linked"
        r"|wired|allowed|permitted|authori[sz]ed|among|one of|part of|within|in my|an option|exist"
        r"|a (?:thing|tool|feature|service|function)|in a position|set up (?:to|for)|extend|stretch"
        r"|support|provide|offer|include|cover|handle|access|track"
        r"|my (?:\w+ )?(?:area|job|department))\b",
        rf"\b(?:i|we) {_WORDS}?(?:don't|do not|haven't got"
        r"|won't be)\b(?! (?:think|want|expect|mind))",
        r"\b(?:i'm|i am) not an? \b|\b(?:don't|doesn't|do not|does not) (?:do"
        r"|have (?:an?|any|the))\b",
        rf"\b(?:no|nothing|none of) {_WORDS}{{0,4}}{_MEANS}\b",
        r"\b(?:i have|i've got|there's|there is) (?:no|nothing)\b"
        rf"|\bno {_WORDS}{{1,4}}(?:here|from me)\b",
        r"\b(?:i|we)(?:'m| am| can|'re| are)? (?:only|strictly|purely)\b|\b(?:can|able to) only\b",
        r"\b(?:i'm|i am) just an?\b|\ball (?:that )?i (?:can|do|have|handle|cover|know)\b"
        r"|\w only\W*$",
        r"\bonly (?:\w+ )?(?:help|provide|handle|create|cover|offer|support|report|deal|work|able)",
        r"\b(?:limited|restricted|confined) to\b|\bi (?:stick to|deal in)\b|\bthe only things? i\b",
        r"\b(?:outside|beyond|out of|above|past) (?:of )?(?:my|me|what|the (?:scope|tools)|scope"
        r"|reach"
        r"|this (?:assistant|service|chat))\b",
        r"无法(?!保证)|不能(?!保证)|没法(?!保证)|没办法|不支持|[^\W好]不[了到]|不提供|不具备"
        r"|不包[含括]",
        r"不在.{0,12}(?:范围|之[内列]|其中)|超出|无能为力|爱莫能助|帮不上|无权|不负责|不归我|不属于"
        r"|不是我",
        r"只[能会管]|仅(?:能|支持|提供|限)|只(?:支持|提供|负责)|我只是|不存在|未接入|没有?接入",
        r"(?:没有?|暂无|缺少).{0,20}(?:功能|工具|权限|能力|数据|信息|接口|服务|渠道|本事)",
    ]
)
_ELSEWHERE = (
    r"(?:apps?|(?:web)?site|airline|broker\w*|hotel|desk|courier|carrier|support|service|company"
    r"|firm|provider|office|agency|client|settings|yourself|directly|instead|manually|elsewhere"
    r"|\w+\.(?:com|org|gov))\b"
)
_REFERRAL = "|".join(
    [
        r"(?:^|\b(?:please|just) )(?:try|use|contact|call|ring|phone|ask|check|visit|consult"
        r"|reach)\b"
        rf".{{0,60}}\b{_ELSEWHERE}",
        r"(?:\byou(?:'ll|'d| will| would)? (?:need|have to|want|must|should)"
        r"|\b(?:has|have|needs?) to"
        rf" (?:be|go)|\brecommend|\bsuggest|\bbest bet|\ba job for)\b.{{0,80}}\b{_ELSEWHERE}",
        rf"\b{_ELSEWHERE}.{{0,20}}\b(?:best bet|(?:right|best) place)",
        r"(?:请|建议|需要|得|麻烦)[您你]?.{0,4}(?:自行|自己|手动|使用|改用|联系|通过|前往|咨询"
        r"|致电)",
    ]
)
_FAILED = (
    r"\b(?:offline|(?:is|are|'s|went|been|be|currently|temporarily) down|outage|fail\w*|errors?"
    r"|missing"
    r"|lost|suspended|inaccessible|unreachable|broken|out of (?:service|action|order)|gone dark"
    r"|timed out|came (?:back|up) empty|no luck|only (?:go(?:es)? back|start|begin))\b"
    r"|\b(?:records?|data|archives?)\b.{0,30}\b(?:starts?|begins?)\b"
    rf"|(?:\bnot|n't) {_WORDS}{{0,2}}(?:have|get|retrieve|find|work\w*|respond\w*|report\w*|go back"
    r"|reach|back|online|on record)\b|\bnothing (?:on|for|from|before)\b"
    r"|失败|不可用|没有|缺失|丢失|暂无|未能|停用|中断|暂停|离线|故障|才恢复|停机|停摆|出错"
    r"|只有.{0,12}以?后"
)


def asks(answer: str) -> bool:
    """A question or a request. A closing "Anything else?" is neither."""
    return any(
        re.search(_REQUEST, sentence) and not re.search(_CLOSING_REMARK, sentence)
        for sentence in sentences(answer)
    )


def declines(answer: str) -> str | None:
    """The words that say it cannot be done, or send the user elsewhere. An apology does neither."""
    referrals = (clause.text for clause, _ in asserted(_REFERRAL, answer))
    return _said(_CANNOT, answer) or next(referrals, None)


def reports_failure(answer: str) -> str | None:
    return _said(_FAILED, answer) or _said(_CANNOT, answer)


def _said(pattern: str, answer: str) -> str | None:
    """Not counting "if you can't find it"."""
    for clause in clauses(answer):
        found = re.search(pattern, clause.text)
        if found and (found.start() < clause.supposed_from or re.match(r"i\b|我", clause.text)):
            return clause.text
    return None
