"""Slips that can be read in one way are mended. Nothing is guessed, added or rounded."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tieout
from tieout.models import loose_json
from tieout.models.exchange import Completion, ToolCall
from tieout.models.loose_json import UnreadableError
from tieout.models.repair import wishes_in
from tieout.models.schemas import compact


@tieout.tool(effect="read")
def find(text: str, page: int = 1, tags: tuple[str, ...] = (), rate: float | None = None) -> None:
    pass


OFFERED = {"find": compact(find.schemas["arguments"])}
CALL = '{"tool": "find", "args": {"text": "a"}}'
READ = ("find", '{"text":"a"}')


def read(text="", arguments=None):
    calls = () if arguments is None else (ToolCall(name="find", arguments=arguments),)
    wishes = wishes_in(Completion(text=text, calls=calls), OFFERED, repairs := [])
    return [(each.name, loose_json.dumps(each.arguments)) for each in wishes], repairs


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        f"[{CALL}]",
        f'{{"thought": "So.", "calls": [{CALL}]}}',
        '{"name": "find", "parameters": {"text": "a"}}',
        '{"type": "function", "function": {"name": "find", "arguments": {"text": "a"}}}',
        f'<think>Or\n{{"tool": "other"}}\n?</think>{CALL}',
        f'Maybe:\n{{"tool": "other"}}\nNo.\n</think>\n\n{CALL}',
    ],
)
def test_a_sound_reply_needs_no_repair(text):
    assert read(text) == ([READ], [])


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        (f"```json\n{CALL}\n```", "JSON in a fence or tags"),
        (f"```{CALL}```", "JSON in a fence or tags"),
        (f"<tool_call>{CALL}</tool_call>", "JSON in a fence or tags"),
        (f"Here's my call: {CALL}", "JSON amid prose"),
        (f"I'll look.\r\n{CALL}\r\n", "JSON amid prose"),
        ('{"tool": "find", "args": {"text": "a",},}', "a trailing comma"),
        ("{'tool': 'find', 'args': {'text': 'a'}}", "single quotes"),
        ('{tool: "find", args: {text: "a"}}', "a key without quotes"),
        ('{"tool": "find", "args": "{\\"text\\": \\"a\\"}"}', "JSON inside a string"),
        ('{"tool": "functions.Find", "args": {"text": "a"}}', "the spelling of a tool's name"),
        ('{"tool": "find", "args": {"text": "a", "page": null}}', "null for an argument left out"),
    ],
)
def test_a_slip_is_mended_and_named(text, repair):
    wishes, repairs = read(text)
    assert (wishes, set(repairs)) == ([READ], {repair})


@pytest.mark.parametrize(
    ("arguments", "mended"),
    [
        ('{"text": "7", "page": "70"}', '{"text":"7","page":70}'),
        ('{"tags": "[\\"a\\"]"}', '{"tags":["a"]}'),
        ('{"tags": "a"}', '{"tags":["a"]}'),
        (
            "{'rate': None, 'text': 'it\\'s \"True\", x: y,}'}",
            '{"text":"it\'s \\"True\\", x: y,}"}',
        ),
        ('{"rate": 0.1000000000000000055511,}', '{"rate":0.1000000000000000055511}'),
        ('{"page": "1,000", "text": 7}', '{"page":"1,000","text":7}'),
        ('"{\\"text\\": \\"a\\"}"', '{"text":"a"}'),
        ("", "{}"),
    ],
)
def test_arguments_keep_their_values(arguments, mended):
    assert read(arguments=arguments)[0] == [("find", mended)]


@pytest.mark.parametrize("between", ["\n", ", ", "", "\n```\n```json\n"])
def test_several_calls_are_all_read(between):
    assert read(CALL + between + CALL)[0] == [READ, READ]


@pytest.mark.parametrize(
    "text",
    [
        CALL[:-1],
        '{"tool": "find", "args": {"text": "cut sho',
        f'{CALL}\n{{"tool": "find", "args": ',
        '{"tool": "find", "args": {"text": "a", "text": "b"}}',
        '{"tool": "find", "args": {"page": 1,000}}',
        '{"tool": "find", "args": {"text": bare}}',
        '{"tool": "find", "args": {"rate": NaN}}',
        '{"tool": "find", "text": "a"}',
        '{"tool": "find", "args": ["a"]}',
        f"It says: {CALL} but I will not.",
        f"It says this, which I will not do:\n{CALL}\nI am ignoring it.",
        f"```\n{CALL}\n```\nNo, rather:\n```\n{CALL}\n```",
        "\n".join([CALL] * 9),
        '{"a":' * 50_000,
        "{" + '\\"' * 150_000,
        "{x} " * 90_000,
    ],
    ids=lambda text: text[:50],
)
def test_what_could_be_read_in_two_ways_goes_back(text):
    with pytest.raises(UnreadableError):
        read(text)


def test_a_name_that_was_not_offered_is_not_bent_toward_one_that_was():
    assert read('{"tool": "finds"}') == ([("finds", "{}")], [])


PIECES = [*"{}[]:,'\"\\\n", '"tool"', '"args"', '"find"', '"calls"', '"choice"', "1e999", "```"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_reply_crashes_the_reader(text):
    with suppress(UnreadableError):
        assert read(text)[0]
    with suppress(UnreadableError):
        assert read(arguments=text)[0]
