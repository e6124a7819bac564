"""Brings up to date the snapshots of releases 1.0 and 1.1, whose rules did not wait.

There, a move was a chain of decisions, and each carried out its own answer. So each that is still
to be answered becomes the rule that now asks it, stopped at that question.
"""

from typing import Any

Json = dict[str, Any]

_ASKED_BY = {
    "take-turn": "take_turn",
    "end-turn": "take_turn",
    "choose-animal-to-swap": "swap",
    "swap-with": "swap",
    "choose-animal-to-move": "move",
    "take-after-refresh": "take_scenes",
    "take-scenes": "take_scenes",
    "sell-second-scene": "SellScenes.apply",
    "discard-down": "discard_down",
}


def rearranged(snapshot: Json) -> Json:
    for question in snapshot["questions"]:
        if "rules" not in question and question["decision"]["type"] in _ASKED_BY:
            _give_a_rule(question)
    return snapshot


def _give_a_rule(question: Json) -> None:
    name, [seat] = question["decision"]["type"], question["asked"]
    rule = {"rule": _ASKED_BY[name], "at": name, "holds": {"seat": seat}}
    match question["decision"]:
        case {"type": "swap-with", "x": x, "y": y}:
            rule["holds"] = {"one": {"action": ["lift", x, y]}}
        case {"type": "take-scenes", "first": False}:
            rule["at"] = "take-scenes#2"
    question["rules"], question["seat"] = [rule], seat
    question["first"] = question.pop("node", None) is not None
