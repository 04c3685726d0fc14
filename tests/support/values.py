"""Hypothesis strategies for what a model may write."""

from hypothesis import strategies as st

# Pieces that mean something to one parser or another, so that random text reaches their branches.
PIECES = [
    *"{}[]()\"':,=\\`*#\n ",
    *["Thought:", "Action:", "Action Input:", "Final Answer:", "Observation:", "Question:"],
    *["\nAction: ", "\nAction Input: ", "Finish[", "None", "null", "true", "1e999", "-0.5", "```"],
    *['"tool_calls":', '"name":', '"arguments":', '"answer":', '"intent":', '"slots":', '{"'],
    *[
        "get_weather",
        "get_forecast(",
        "city=",
        '"city"',
        "<tool_call>",
        "</think>",
        "<think>",
        "北",
    ],
]
tricky_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
keys = st.from_regex(r"[a-z][a-z_]{0,6}", fullmatch=True)
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | tricky_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
