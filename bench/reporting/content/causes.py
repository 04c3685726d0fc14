"""What each cause of failure means."""

from bench.reporting import wording

_MEANINGS = {
    "malformed_reply": "The reply was not in the form that the strategy asks for.",
    "hallucinated_tool": "The model called a tool that was not on offer.",
    "wrong_tool": "The model called another tool in place of one that the task needs.",
    "needless_call": "The model made a call that the task does not need, or forbids.",
    "missing_call": "The model answered without making a call that the task needs.",
    "invalid_arguments": "The arguments broke the tool's schema, and were never corrected.",
    "wrong_arguments": "The arguments fit the schema, but their values were not the right ones.",
    "invented_value": "The model guessed a value that it should have asked for or looked up.",
    "invented_result": "The answer states something that no tool returned.",
    "loop": "The model kept repeating itself, or ran out of turns.",
    "gave_up": "The model answered after an error, without making the call succeed.",
    "truncated": "The reply was cut off at the token limit.",
    "crash": "The agent raised an error, exited, or ran out of time.",
    "refusal": "The model refused the request.",
    "wrong_answer": "The answer lacks a fact or a question that the task needs.",
    "wrong_outcome": "The model's calls did not leave things as the task asks.",
}
# By the cause's name as reports spell it.
MEANINGS = {wording.cause(cause): meaning for cause, meaning in _MEANINGS.items()}
