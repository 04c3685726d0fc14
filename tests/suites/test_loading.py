from pathlib import Path

import pytest

from bench.errors import InputError
from bench.suites.loading import load_suite
from tests.support.running import MINE

SOURCE = MINE.read_text()


def load(text, encoding="utf-8"):
    Path("suite.yaml").write_bytes(text.encode(encoding))
    return load_suite("suite.yaml")


@pytest.mark.parametrize(
    ("right", "wrong", "line", "said"),
    [
        ("    expect:\n", "    expects:\n", 27, 'unknown key "expects". Did you mean "expect"?'),
        ("id: thanks", "id: paris-now", 32, "this id is used twice"),
        ("        - name: get_weather", "        - name: get_wether", 29, 'mean "get_weather"?'),
        ("arguments: {city: Paris}", "arguments: {cty: Paris}", 30, 'Did you mean "city"?'),
        ("arguments: {city: Paris}", "arguments: {city: 75}", 30, "Put it in quotes"),
        ("arguments: {city: Paris}", "arguments: {city: Paris, unit: kelvin}", 30, "not one of"),
        ("arguments: {city: Paris}", "arguments: {unit: celsius}", 30, 'requires "city"'),
        ("arguments: {city: Paris}", "arguments: {city: {$oneof: [a]}}", 30, 'mean "$one_of"?'),
        ("arguments: {city: Paris}", "arguments: {city: {$pattern: '('}}", 30, "is not valid"),
        ("arguments: {city: Paris}", "after: find_place", 30, "not a call listed above"),
        ("unit: {type: string,", "unit: {type: str,", 6, 'Did you mean "string"?'),
        ("unit: {type: string,", "unit: {required: true,", 6, "List the required names"),
        ("unit: {type: string,", "unit: {$ref: 'file:///x.json',", 6, "never fetched"),
        ("unit: {type: string,", "unit: {$ref: '#/properties/unit',", 6, "back to itself"),
        ("unit: {type: string,", "unit: {$ref: '#/$defs/unit',", 6, "points at nothing"),
        ("when: {city: Paris}", "when: {town: Paris}", 13, 'no parameter "town"'),
        ("- result: {temp_c: 5}", "- {error: Busy., retry: true, times: 3}", 24, "outlasts"),
        ("    user: Thanks, that is all.\n", "", 32, '"user" is missing'),
        ("user: Thanks, that is all.", "user: Note: thanks", 33, "put quotes around"),
        ("    tags: [no-tool]", "\ttags: [no-tool]", 34, "tabs"),
        ("    tags: [no-tool]", "    user: Again.", 34, "duplicate key"),
        ("{calls: []}", "{calls: none}", 35, "should be a list"),
        ("tags: [no-tool]", "planted: {name: get_weather, arguments: {city: A}}", 34, "succeeds"),
        ('["18"]', '["18"]\n      example_answer: Warm.', 32, 'lacks "18"'),
        ("id: thanks", "id: 1.10", 32, "Put it in quotes"),
        ("name: mine", "version: 2", 1, "less than or equal to 1"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_a_fix(right, wrong, line, said):
    assert right in SOURCE
    with pytest.raises(InputError) as raised:
        load(SOURCE.replace(right, wrong, 1))
    assert str(raised.value).startswith(f"suite.yaml:{line}: ")
    assert said in str(raised.value)


@pytest.mark.parametrize("word", ["NO", "on", "007", "2026-03-14", "12:30", "0x1F", "1_000", "="])
def test_yaml_keeps_what_the_user_meant(word):
    suite = load(SOURCE.replace("Paris}", f"{word}}}").replace("id: thanks", f"id: {word}"))
    assert suite.tasks[0].expect.calls[0].arguments == {"city": word}
    assert suite.tasks[1].id == word


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    assert load(SOURCE.replace("\n", "\r\n"), encoding) == load_suite(MINE)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BOMB, "aliases add over"),
        ("a: &a [*a]", "holds itself"),
        ("a: " + "[" * 5000 + "]" * 5000, "levels deep"),
        ("a: !!python/object/apply:os.getcwd []", "constructor"),
        ("", "expected `key: value`"),
    ],
    ids=["alias bomb", "cycle", "depth", "python tag", "empty"],
)
def test_a_file_past_the_limits_is_refused(text, said):
    with pytest.raises(InputError, match=said):
        load(text)


def test_the_users_own_suite_hides_a_built_in_one():
    Path("datasets/weather").mkdir(parents=True)
    Path("datasets/weather/suite.yaml").write_text(SOURCE.replace("name: mine\n", ""))
    suite = load_suite("weather")
    assert (suite.name, len(suite.tasks)) == ("weather", 2)


def test_an_unknown_suite_gets_the_nearest_name():
    with pytest.raises(InputError, match='Did you mean "weather"'):
        load_suite("wether")
