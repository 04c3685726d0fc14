"""What holds for every provider, through its real SDK."""

import socket
import time
from pathlib import Path

import pytest

import bench
from bench.records import Malformed
from tests.support import providers
from tests.support.loopback import Response
from tests.support.providers import Turn
from tests.support.providers_play import (
    ANSWER,
    ENVELOPE,
    OSLO,
    PARIS,
    WITH_AN_ERROR,
    episode_of,
    only_our_servers,  # noqa: F401
    remarks_of,
    write_suite,
)

PROVIDERS = {
    "openai/gpt-4o-mini": providers.Chat,
    "deepseek/deepseek-chat": providers.DeepSeek,
    "responses/gpt-5.6": providers.Responses,
    "anthropic/claude-haiku-4-5": providers.Anthropic,
    "gemini/gemini-3.5-flash": providers.Gemini,
    "ollama/qwen3:8b": providers.Ollama,
    "litellm/openai/gpt-4o-mini": providers.Chat,
}
KEY = "sk-4f9a1c77e0b2d3568"
HOSTILE_ARGUMENTS = {
    "NaN": b'{"city": NaN}',
    "5,000 digits": b'{"city": %s}' % (b"9" * 5000),
    "10,000 brackets": b'{"city": %s%s}' % (b"[" * 10_000, b"]" * 10_000),
    "a list": b'["Paris"]',
    "broken text": b'"{\\"city\\": "',
}


@pytest.fixture(params=PROVIDERS)
def spec(request):
    return request.param


@pytest.fixture
def against(spec, serve):
    """Plays an episode against a script, of which the provider must refuse nothing."""

    def run(*script, **options):
        provider = PROVIDERS[spec](*script)
        server = serve(provider)
        episode = episode_of(spec, server.url, **options)
        assert provider.refusals == []
        return episode, server

    return run


def test_parallel_calls_and_an_error_score_as_a_recovery(spec, serve):
    provider = PROVIDERS[spec](*WITH_AN_ERROR)
    server = serve(provider)
    run = bench.run(write_suite(), spec, "native", base_url=server.url, tag="two", doctor=False)
    [row] = run.episodes.to_dict("records")
    assert provider.refusals == []
    assert (row["success"], row["recovered"], row["format"]) == (True, True, "strict")
    assert [call["turn"] for call in row["calls"]] == [0, 0, 1]
    assert (row["input_tokens"], row["output_tokens"]) == (300, 30)
    assert "Did you mean Oslo?" in str(server.bodies[1])


def test_the_recorded_body_is_the_one_that_arrived(against):
    episode, server = against(*WITH_AN_ERROR)
    assert [step.reply.sent for step in episode.turns] == server.bodies


def test_react_keeps_invented_observations_out_of_the_history(against):
    action = 'Action: weather.now\nAction Input: {"city": "Paris"}\nObservation: 99 degrees'
    episode, server = against(Turn(action), Turn("Final Answer: 18"), strategy="react")
    assert episode.final == "18"
    said = [found.get("text", found.get("content")) for found in providers.objects(server.bodies)]
    assert not any("99 degrees" in text for text in said if isinstance(text, str))


def test_a_schema_is_accepted(against):
    episode, server = against(ENVELOPE, strategy="structured")
    assert episode.final == "18"
    assert any(
        "thought" in found.get("properties", ()) for found in providers.objects(server.bodies)
    )


def test_a_planted_call_is_accepted(spec, serve):
    server = serve(PROVIDERS[spec](Turn(calls=(OSLO,)), ANSWER))
    episode = episode_of(spec, server.url, task="planted")
    assert episode.ending == "answer"
    needs_reasoning = spec.startswith(("deepseek", "gemini"))
    assert ("placeholder reasoning sent" in remarks_of(episode)) == needs_reasoning


@pytest.mark.parametrize(
    "turn",
    [
        Turn(calls=(("9 天气.now!" + "x" * 80, {"city": "Paris"}),)),
        Turn(calls=(PARIS, OSLO), ids=("same", "same")),
        Turn(calls=(PARIS, OSLO), ids=(None, "")),
        Turn("\ud83d", (("weather\udc00", {"city": "\ud83d"}),), ids=("id\ud83d",)),
        Turn("<tool_call>" + "x" * 1_000_000),
        Turn(),
    ],
    ids=["illegal name", "repeated ids", "no ids", "lone surrogates", "1 MB", "empty"],
)
def test_a_bad_turn_does_not_poison_the_next_request(against, turn):
    episode, server = against(turn, ANSWER)
    assert (episode.ending, len(episode.turns), len(server.received)) == ("answer", 2, 2)
    assert len(episode.turns[0].calls) == len(turn.calls)


@pytest.mark.parametrize("arguments", HOSTILE_ARGUMENTS.values(), ids=HOSTILE_ARGUMENTS)
def test_hostile_arguments_are_the_models_fault_and_not_retried(spec, against, arguments):
    if spec.startswith("litellm/openai") and len(arguments) > 1000:
        # As the text that the API specifies: on such an object the SDK fails out of our sight.
        arguments = arguments.decode()
    episode, server = against(Turn(calls=(("weather_now", arguments),)), ANSWER)
    assert (episode.ending, len(episode.turns), len(server.received)) == ("answer", 2, 2)
    assert episode.turns[0].results[0].error in ("unreadable", "invalid_arguments")


def test_an_outage_is_retried_and_never_read_as_a_reply(against):
    outages = [
        Response({"error": {"message": "busy"}}, 503),
        Response({"error": {"message": "slow down"}}, 429),
        Response(b"<html>Bad gateway</html>"),
        Response({}),
        Response({"choices": None, "error": {"code": 429, "message": "upstream is busy"}}),
        Response(b"[" * 10_000),
        Response(None, 0),
    ]
    episode, server = against(*outages, ANSWER)
    assert [step.text for step in episode.turns] == [ANSWER.text]
    assert len(server.received) == len(outages) + 1


def test_the_only_retries_are_ours(against, monkeypatch):
    monkeypatch.setattr("bench.adapters.retry.ATTEMPTS", 2)
    episode, server = against(Response({"error": {"message": "broken"}}, 500))
    assert (episode.ending, len(server.received)) == ("infra_error", 2)


def test_a_servers_parse_error_is_the_models_failure(against):
    failure = Response({"error": 'error parsing tool call: raw=\'{"city":"Lille"}]\''}, 500)
    episode, _ = against(failure, ANSWER)
    assert isinstance(episode.turns[0].reading, Malformed)
    assert "error parsing tool call" in episode.turns[0].reply.rejected


def test_absent_usage_is_unknown(spec, against):
    body = PROVIDERS[spec]().write("Hello.", [], {"model": "m"})
    counts = ("usage", "usageMetadata", "prompt_eval_count", "eval_count")
    episode, _ = against({key: value for key, value in body.items() if key not in counts})
    reply = episode.turns[0].reply
    assert (reply.input_tokens, reply.output_tokens, reply.cost_usd) == (None, None, None)


def test_a_server_that_is_not_there_is_named(spec):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        assert f"cannot connect to {url}" in episode_of(spec, url).error


@pytest.mark.parametrize("adapter", ["openai", "litellm"])
def test_a_slow_server_is_not_called_unreachable(serve, monkeypatch, adapter):
    monkeypatch.setattr("bench.adapters.retry.ATTEMPTS", 3)
    server = serve(lambda _: time.sleep(1) or Response(None, 0))
    Path("slow.yaml").write_text(f"adapter: {adapter}\nmodel: anthropic/m\ntimeout_s: 0.2\n")
    assert episode_of("slow.yaml", server.url).error.startswith("no complete response")


@pytest.mark.parametrize("status", [200, 401])
def test_an_echoed_key_is_stored_and_shown_nowhere(spec, serve, monkeypatch, capfd, caplog, status):
    for provider in ("OPENAI", "DEEPSEEK", "ANTHROPIC", "GEMINI", "OLLAMA"):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
    echo = Turn(f"You sent {KEY}") if status == 200 else Response({"error": f"No {KEY}"}, status)
    server = serve(PROVIDERS[spec](echo))
    options = {"base_url": server.url, "tag": "two", "doctor": False, "out": "run"}
    try:
        shown = bench.run(write_suite(), spec, "native", **options).episodes["final"][0]
    except bench.BenchError as error:
        shown = str(error)
    assert "[redacted]" in shown
    assert (KEY in str(server.received[0].headers)) != spec.startswith("ollama")
    assert KEY not in shown + caplog.text + "".join(capfd.readouterr())
    assert not any(KEY.encode() in path.read_bytes() for path in Path().rglob("*.*"))


def test_a_redirect_does_not_take_the_key_along(spec, serve, monkeypatch):
    for provider in ("OPENAI", "DEEPSEEK", "ANTHROPIC", "GEMINI"):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
    other = serve(lambda _: Response({"error": "no"}, 400))
    server = serve(lambda _: Response({}, 307, {"location": other.url}))
    assert episode_of(spec, server.url).ending == "infra_error"
    assert KEY not in str(other.received)
