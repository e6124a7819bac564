"""Brings up to date the snapshots of releases 1.0 and 1.1, whose rules did not wait.

There, a move was a chain of decisions, and each carried out its own answer. So each that is still
to be answered becomes the rule that now asks it, stopped at that question.
"""

from typing import Any

Json = dict[str, Any]

_RENAMED = {"place-or-lose-tile": "place-tile", "finish-rescue": "rescue-another"}
_ASKED_BY = {
    "place-tile": "place",
    "rescue-cat": "rescue_cat",
    "rescue-another": "rescue_cat",
    "take-cat": "take_cat",
    "play-rare-find": "play_rare_find",
    "finish-rare-find": "play_rare_find",
    "choose-oshax": "find_oshax",
    "first-treasure": "find_treasures",
    "first-small-treasure": "find_small_treasures",
    "name-lesson-colour": "name_colour",
    "choose-field": "add_tiles",
    "move-cats": "move_cats",
    "trade-lessons": "basket_for_lessons",
    "trade-treasures": "basket_for_treasures",
}


def rearranged(snapshot: Json) -> Json:
    for question in snapshot["questions"]:
        if "rules" not in question:
            _give_a_rule(question)
    return snapshot


def _give_a_rule(question: Json) -> None:
    decision = question["decision"]
    name = decision["type"] = _RENAMED.get(decision["type"], decision["type"])
    if name in _ASKED_BY:
        [seat] = question["asked"]
        holds = {"seat": seat, **_held(decision)}
        question["rules"] = [{"rule": _ASKED_BY[name], "at": name, "holds": holds}]
        question["seat"] = seat
        question["first"] = question.pop("node", None) is not None


def _held(decision: Json) -> Json:
    """The locals that a rule needs after its question, besides the seat."""
    match decision:
        case {"type": "place-tile", "colour": colour}:
            return {"colour": colour}
        case {"type": "name-lesson-colour", "card": card}:
            return {"lesson": card}
        case {"type": "choose-field", "to_draw": count}:
            return {"count": count}
        case {"type": "move-cats", "most": most, "moved": moved}:
            return {"most": most, "moved": {"tuple": moved}}
        case {"type": "trade-treasures", "to_discard": count}:
            return {"count": count}
    return {}
