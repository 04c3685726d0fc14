"""A suite file that replaces some texts of another."""

import json
from pathlib import Path

import jsonschema
import pytest

from bench.authoring.editor_schema import editor_schema
from bench.errors import InputError
from bench.suites.loading import load_suite
from bench.suites.overlay import texts_of
from tests.support.clinic import TOOL, write_suite

GUESTS = {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}}}}
BOOK = {"name": "book", "parameters": {"type": "object", "properties": {"guests": GUESTS}}}


def overlay(path="new.yaml", **keys):
    Path(path).write_text(json.dumps({"overlay_of": "evals/clinic.yaml"} | keys))
    return path


def test_overlays_stack_and_change_only_what_they_name():
    original = load_suite(write_suite(tools=[TOOL, BOOK]))
    overlay(descriptions={"book.guests.name": "In full.", "book": "First."}, system="Be brief.")
    suite = load_suite(overlay("top.yaml", overlay_of="new.yaml", descriptions={"book": "Book."}))
    before = texts_of(original)
    changed = {name: one.text for name, one in texts_of(suite).items() if one != before[name]}
    assert changed == {
        "system prompt": "Be brief.",
        "book": "Book.",
        "book.guests.name": "In full.",
    }
    assert (suite.name, suite.tasks) == (original.name, original.tasks)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"descriptions": {"get_slots.dya": "x"}}, 'Did you mean "get_slots.day"'),
        ({"overlay_of": "gone.yaml"}, "overlay_of: there is no suite or file"),
        ({"overlay_of": "new.yaml"}, "leads back to this file"),
        ({"tasks": []}, 'unknown key "tasks"'),
    ],
)
def test_a_mistake_is_refused_with_its_place(keys, message):
    write_suite()
    with pytest.raises(InputError, match=rf"new\.yaml:1: .*{message}"):
        load_suite(overlay(**keys))


def test_the_editors_schema_tells_an_overlay_from_a_suite():
    validator = jsonschema.Draft202012Validator(json.loads(editor_schema()))
    assert validator.is_valid({"overlay_of": "shop.yaml", "descriptions": {"book.day": "A day."}})
    assert not validator.is_valid({"overlay_of": "shop.yaml", "tasks": []})
    assert not validator.is_valid({"descriptions": {"book.day": "A day."}})
