import json
import random

import msgspec
import pytest

import boardcore as bc
from boardcore.interaction import Screen
from boardcore.web.api.patches import patch
from tests.web.serving import patched


def as_json(value):
    return json.loads(msgspec.json.encode(value))


class Node(msgspec.Struct, omit_defaults=True, rename="camel"):
    id: str
    long_text: str = ""
    parts: list = []
    extra: dict | msgspec.UnsetType | None = msgspec.UNSET


def value(rng, depth):
    """Few enough that two of them have much in common."""
    kind = rng.randrange(6 if depth else 2)
    if kind == 0:
        return rng.choice([None, 2, 3, "", "a", "drop", ["drop"], ("set", 2)])
    if kind == 1:
        return "".join(rng.choice(["x" * 150, "𠮷" * 90, "y"]) for _ in range(4))
    items = [value(rng, depth - 1) for _ in range(rng.randrange(4))]
    if kind == 2:
        return {rng.choice(["a", "b", "add", "at"]): item for item in items}
    if kind == 3:
        extra = rng.choice([msgspec.UNSET, None, {1: 2}, {1: 3}])
        return Node(rng.choice("ab"), rng.choice(["", "z" * 300, "z" * 301]), items, extra)
    return items


def test_a_patch_turns_any_value_into_any_other():
    rng, kinds = random.Random(0), set()
    for _ in range(3000):
        old, new = [value(rng, 3)], [value(rng, 3)]
        if old != new:
            made = as_json(patch(old, new))
            assert json.dumps(patched(as_json(old), made), sort_keys=True) == json.dumps(
                as_json(new), sort_keys=True
            )
            kinds.add(made[0])
    assert kinds == {"set", "join"}


def test_what_has_only_moved_is_not_sent_again():
    lines = [Node(f"line {n}", "long " * 20) for n in range(9)]
    new = [*lines[2:5], msgspec.structs.replace(lines[5], long_text=""), *lines[6:], Node("new")]
    assert as_json(patch(lines, new)) == [
        "join",
        [2, 5],
        {"at": 5, "patch": {"longText": ["drop"]}},
        [6, 9],
        {"add": [{"id": "new"}]},
    ]


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_a_games_screens_follow_from_small_patches(name):
    match, sent, whole = bc.load(name, 2).start(1), 0, 0
    old = Screen.of(match, 0)
    held = as_json(old)
    for number in range(40):
        match.playout(number, max_steps=1)
        if (new := Screen.of(match, 0)) != old:
            made = msgspec.json.encode(patch(old, new))
            old, held = new, patched(held, json.loads(made))
            assert held == as_json(new)
            sent, whole = sent + len(made), whole + len(new.to_json())
    assert sent < whole / 6
