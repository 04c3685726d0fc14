import pytest

from tests.support.providers import Responses, Turn
from tests.support.providers_play import (
    ANSWER,
    ENVELOPE,
    WITH_AN_ERROR,
    episode_of,
    only_our_servers,  # noqa: F401
    remarks_of,
)

SPEC = "responses/gpt-5.6"


@pytest.mark.parametrize(("strategy", "strict"), [("native", False), ("native-strict", True)])
def test_strict_is_always_stated_and_nothing_is_stored(serve, strategy, strict):
    server = serve(Responses(*WITH_AN_ERROR))
    assert episode_of(SPEC, server.url, strategy).ending == "answer"
    assert server.bodies[0]["tools"][0]["strict"] is strict
    assert server.bodies[0]["store"] is False


def test_output_items_go_back_whole_and_in_order(serve):
    server = serve(Responses(*WITH_AN_ERROR))
    first = episode_of(SPEC, server.url).turns[0].reply.raw["output"]
    assert [item["type"] for item in first] == ["reasoning", "message", *["function_call"] * 2]
    assert server.bodies[2]["input"][2:6] == first


def test_a_text_convention_keeps_reasoning_and_phase_around_its_cut_text(serve):
    action = 'Action: weather.now\nAction Input: {"city": "Paris"}'
    server = serve(Responses(Turn(f"{action}\nObservation: 99"), Turn("Final Answer: 18")))
    episode = episode_of(SPEC, server.url, "react", seed=1)
    reasoning, message = server.bodies[1]["input"][2:4]
    assert reasoning["encrypted_content"] == "sealed-1"
    assert (message["phase"], message["content"][0]["text"]) == ("final_answer", action)
    assert remarks_of(episode) == {"sent without stop", "sent without seed"}


def test_json_mode_joins_the_profiles_text_settings(serve):
    server = serve(Responses(ENVELOPE))
    assert episode_of(SPEC, server.url, "json", parameters={"text": {"verbosity": "low"}}).final
    assert server.bodies[0]["text"] == {"verbosity": "low", "format": {"type": "json_object"}}


def test_a_refused_temperature_is_left_out_and_reported(serve):
    server = serve(Responses(*WITH_AN_ERROR, refuses=["temperature"]))
    assert remarks_of(episode_of(SPEC, server.url)) == {"sent without temperature"}


def test_reasoning_that_cannot_be_had_is_not_referred_to(serve):
    provider = Responses(*WITH_AN_ERROR, refuses=["include"])
    assert episode_of(SPEC, serve(provider).url).ending == "answer"
    assert provider.refusals == ["Unsupported parameter: 'include'"]


@pytest.mark.parametrize(
    ("fields", "ending"),
    [
        ({"status": "incomplete", "incomplete_details": {"reason": "max_tokens"}}, "truncated"),
        ({"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}, "refusal"),
        ({"output": [{"type": "message", "content": [{"refusal": "No."}]}]}, "refusal"),
        ({"status": "failed", "error": {"code": "server_error"}}, "infra_error"),
        ({"status": "in_progress"}, "infra_error"),
    ],
)
def test_how_a_response_ends(serve, fields, ending):
    server = serve(Responses({"output": [], **fields}))
    assert episode_of(SPEC, server.url).ending == ending


def test_items_of_no_known_shape_are_an_empty_reply(serve):
    odd = {"output": [None, 3, {}, {"type": "message", "content": None}]}
    episode = episode_of(SPEC, serve(Responses(odd, ANSWER)).url)
    assert [step.format for step in episode.turns] == ["malformed", "strict"]
