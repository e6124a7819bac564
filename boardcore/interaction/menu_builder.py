"""A seat's menu for a pointer. It keeps no state: `chosen` lists the clicks of a half-made move."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import starmap, takewhile
from typing import Any

from msgspec.structs import replace

import boardcore as bc
from boardcore import Text
from boardcore.engine.inspection import open_question
from boardcore.interaction import choices
from boardcore.interaction.choices import MentionedParts, MenuEntry, text_of
from boardcore.interaction.drawing import DrawnPicture, PlacedPart, key_of
from boardcore.interaction.guide import help_of
from boardcore.interaction.part_actions import PartActions
from boardcore.interaction.placement_preview import AimShapes, aim_of
from boardcore.interaction.running_score import gain_of
from boardcore.interaction.targets import (
    Bundle,
    Option,
    Target,
    kind_of,
    label_of,
    options,
    verb_of,
)
from boardcore.interaction.tick_boxes import TickBoxes, refusal
from boardcore.interaction.widgets import Button, Menu
from boardcore.language.voice import Voice, voice_cache
from boardcore.render.lettering import clean
from boardcore.render.model import Part
from boardcore.support.messages import quoted

MOST_CLICKS = 200
CHOICE, PART, TICK, ADVICE, GAIN = "choice ", "part ", "tick ", "advice ", "gain "
_ENOUGH = Text("that is enough: untick one first")


class MenuBuilder:
    def __init__(self, match: bc.Match[Any], seat: int, sheet: DrawnPicture) -> None:
        assert match.question is not None
        self.match, self.seat, self.sheet, self.question = match, seat, sheet, match.question
        self._legal = match.actions(seat)
        source = getattr(self.question, "source", None)
        self.part_actions = PartActions(sheet, match.game, seat, source)
        self.mentioned = MentionedParts(match.game, sheet.picture)
        self.aimed: AimShapes | None = None
        """Of the last menu that had an aim."""
        self._ids = sheet.index(_part_itself)

    def menu(self, chosen: Sequence[str]) -> Menu:
        if len(chosen) > MOST_CLICKS:
            raise bc.BoardcoreError(f"a move is made of at most {MOST_CLICKS} clicks")
        if chosen and chosen[-1].startswith(GAIN):
            return self._with_gain(list(chosen[:-1]), chosen[-1].removeprefix(GAIN))
        menu = self._after_all(list(chosen))
        return menu if chosen else replace(menu, refusals=self._refusals(menu))

    def _with_gain(self, chosen: list[str], spot: str) -> Menu:
        """There is none if more must be chosen after the spot."""
        whole = self._after_all([*chosen, spot]).play
        menu = self._after_all(chosen)
        if not whole:
            return menu
        action = self.match.game.parse_action(whole[0])
        return replace(menu, gain=gain_of(self.match, self.seat, action, spot, self.sheet.voice))

    def _refusals(self, menu: Menu) -> dict[str, str]:
        """For each part that is tied to an action of this question, but to no legal one."""
        match = self.match
        refusals: dict[str, str] = {}
        kinds = open_question(match).asking.handlers
        for text, names in self.part_actions.tied.items():
            action = _action_of(match.game, text)
            if action is None or type(action) not in kinds:
                continue
            idle = [name for name in names if name not in menu.parts and name not in refusals]
            if idle and action not in self._legal:
                refusals |= dict.fromkeys(idle, self._said(refusal(match, self.seat, action)))
        return refusals

    def _after_all(self, chosen: list[str]) -> Menu:
        match = self.match
        advised = [step.removeprefix(ADVICE) for step in chosen if step.startswith(ADVICE)]
        advice = list(map(match.game.parse_action, advised))
        if boxes := TickBoxes.of(match, self.seat):
            offered: list[Option] = [*boxes.others]
            # A free action starts the answer again, so the picks before it do not count.
            unticked = [action for action in advice if action not in boxes.rows][:1]
            if unticked and unticked[0] in offered:
                advice = unticked
            elif advice:
                boxes.follow(advice)
                return self._ticks(boxes)
            rows = {f"{TICK}{row}": row for row in range(len(boxes.rows))}
            if all(step in rows for step in chosen):
                boxes.tick([rows[step] for step in dict.fromkeys(chosen)])
                return self._ticks(boxes)
        else:
            offered = options(match.game, self._legal)
        if advice:
            return self._advised(offered, advice[0], chosen)
        listed, sure = choices.menu(offered, self.question), False
        for count, step in enumerate(chosen):
            listed, sure = self._after(listed, step, chosen[:count])
        if sure and len(listed) == 1 and isinstance(listed[0].leads_to, bc.Action):
            return Menu(chosen=chosen, play=[str(listed[0].leads_to)])
        return self._menu(listed, chosen)

    def _after(
        self, listed: list[MenuEntry], step: str, before: list[str]
    ) -> tuple[list[MenuEntry], bool]:
        """What is left after a click, and whether an only action needs no confirming."""
        for number, (_, leads_to) in enumerate(listed):
            if step == f"{CHOICE}{number}":
                if isinstance(leads_to, Bundle):
                    return choices.listed(leads_to.opened()), True
                return leads_to if isinstance(leads_to, list) else [listed[number]], True
        if step.startswith(PART) and (tied := self._tied(listed, before).get(step[len(PART) :])):
            return choices.listed(list(tied)), False
        if target := self._aimed(listed, not before):
            for spot in target.spots:
                if key_of(spot) == step:
                    return choices.listed(target.at(spot)), True
            self._refuse_spot(target, step)
        raise _not_a_choice(step)

    def _refuse_spot(self, target: Target, step: str) -> None:
        """If a cell that is not legal would complete an action, let the rules say why not."""
        example = next(iter(target.spots))
        numbers = ",".join(["-?[0-9]{1,15}"] * len(example))
        if isinstance(example[0], int) and re.fullmatch(numbers, step):
            spot = tuple(map(int, step.split(",")))
            attempt = target.attempt(spot)
            if attempt is not None and attempt not in self.match.actions(self.seat):
                moved_there = target.attempt((*spot[:2], *example[2:]))
                if _action_of(self.match.game, str(moved_there)) is None:
                    raise bc.IllegalAction(bc.Text("that is off the board"))
                self.match.clone().play(self.seat, attempt)

    def _aimed(self, listed: list[MenuEntry], first: bool) -> Target | None:
        """The only target needs no button, unless it is a free action that nobody asked for."""
        targets = [
            each
            for _, each in listed
            if isinstance(each, Target) and not (first and self._is_free(each))
        ]
        return targets[0] if len(targets) == 1 else None

    def _is_free(self, option: Option) -> bool:
        return kind_of(option) not in self.question.actions

    def _tied(self, listed: list[MenuEntry], chosen: list[str]) -> dict[str, dict[Option, bool]]:
        picked = [step.removeprefix(PART) for step in chosen if step.startswith(PART)]
        tied: dict[str, dict[Option, bool]] = {}
        for option in _leaves(listed):
            for name, leads_to, sure in self.part_actions.of(option, picked):
                if name not in picked:
                    tied.setdefault(name, {})[leads_to] = sure
        return tied

    def _words(self, option: Option) -> str:
        return label_of(self.match.game, self.sheet.voice, option)

    def _said(self, words: str) -> str:
        return clean(self.sheet.voice(words)).strip()

    def _label(self, entry: MenuEntry) -> str:
        """A folded entry says what its options share, and how many there are."""
        if not isinstance(entry.leads_to, list):
            return self._words(entry.leads_to)
        leaves = list(_leaves([entry]))
        alike = [each for each in leaves if kind_of(each) is kind_of(leaves[0])]
        return f"{label_of(self.match.game, self.sheet.voice, *alike)} ({len(leaves)})"

    def _pictures(self, option: object) -> list[str]:
        parts = self.mentioned.parts(option)
        return [self._ids[part] for part in parts if part in self._ids]

    def _menu(self, listed: list[MenuEntry], chosen: list[str]) -> Menu:
        target, tied = self._aimed(listed, not chosen), self._tied(listed, chosen)
        parts, buttons = {}, []
        for name, found in tied.items():
            (option, sure), *others = found.items()
            label = "; ".join(map(self._words, [*found][:4])) + ("; …" if len(found) > 4 else "")
            free = all(map(self._is_free, found))
            if isinstance(option, bc.Action) and sure and not others and (chosen or not free):
                parts[name] = Button(label=label, play=[text_of(option)], free=free)
            elif others or option is not target:
                parts[name] = Button(label=label, chosen=[*chosen, PART + name], free=free)
        for step in takewhile(lambda step: step.startswith(PART), reversed(chosen)):
            rest = [other for other in chosen if other != step]
            parts[step.removeprefix(PART)] = Button(
                label=self._said(Text("put back")), chosen=rest, ticked=1
            )
        reached = {option for found in tied.values() for option in found}
        for number, choice in enumerate(listed):
            if choice.leads_to is not target:
                leaves, whole = list(_leaves([choice])), isinstance(choice.leads_to, bc.Action)
                button = Button(
                    label=self._label(choice),
                    verb=verb_of(self.match.game, self.sheet.voice, kind_of(leaves[0])),
                    play=[choice.text] if whole else [],
                    chosen=[] if whole else [*chosen, f"{CHOICE}{number}"],
                    about=self._said(self.mentioned.words(choice.leads_to)),
                    help=_help(self.sheet.voice, kind_of(leaves[0])),
                    pictures=self._pictures(choice.leads_to),
                    tied=reached.issuperset(leaves),
                    free=all(map(self._is_free, leaves)),
                )
                buttons.append(button)
        aim = None
        if target:
            aim, self.aimed = aim_of(target, self.sheet, self.match, self.seat)
        return Menu(
            chosen=chosen,
            buttons=buttons,
            parts=parts,
            areas={name: area for name, area in self.part_actions.areas.items() if name in parts},
            aim=aim,
        )

    def _advised(self, offered: list[Option], action: bc.Action, chosen: list[str]) -> Menu:
        """One action, ready to be confirmed, with its part lit or its ghost in place."""
        if action not in self.match.actions(self.seat):
            raise _not_a_choice(str(action))
        listed, trail = choices.menu(offered, self.question), list[str]()
        confirm = Button(label=self._words(action), play=[str(action)])
        while True:
            number = next(n for n, choice in enumerate(listed) if choice.holds(action))
            leads_to = listed[number].leads_to
            if isinstance(leads_to, bc.Action):
                return replace(self._menu([listed[number]], chosen), buttons=[], confirm=confirm)
            trail.append(f"{CHOICE}{number}")
            listed, _ = self._after(listed, trail[-1], trail[:-1])
            if isinstance(leads_to, Target):
                menu, spot = self._menu(listed, trail), leads_to.slot.read(action)
                assert menu.aim is not None
                return replace(menu, aim=replace(menu.aim, start=key_of(spot)), confirm=confirm)

    def _ticks(self, boxes: TickBoxes) -> Menu:
        ticked = boxes.ticked
        rest = self._menu([] if ticked else choices.menu(boxes.others, self.question), [])

        def steps(rows: list[int]) -> list[str]:
            return [f"{TICK}{row}" for row in rows]

        @cache
        def box(*rows: int) -> Button:
            """For equal items: each click ticks one more, until that clears them all."""
            action, on = boxes.rows[rows[0]], [row for row in rows if row in ticked]
            more = [row for row in rows if row not in on and boxes.allows(row)][:1]
            why = ""
            if not (on or more):
                why = _ENOUGH if boxes.whole else boxes.refusal(action)
            return Button(
                label=self._words(action),
                chosen=steps([*ticked, *more] if more else [r for r in ticked if r not in on]),
                about=self._said(self.mentioned.words(action)),
                action=str(action),
                help=_help(self.sheet.voice, type(action)),
                pictures=self._pictures(action),
                tied=any(self.part_actions.of(action)),
                ticked=len(on),
                price=boxes.prices[rows[0]],
                refusal=self._said(why),
            )

        items = range(len(boxes.rows))
        alike: dict[bc.Action, list[int]] = {}
        for row in items:
            alike.setdefault(boxes.rows[row], []).append(row)
        parts = dict(rest.parts)
        for action, rows in alike.items():
            names = [name for name, _, _ in self.part_actions.of(action)]
            shares = [[row] for row in rows] if len(names) == len(rows) else [rows] * len(names)
            parts |= dict(zip(names, starmap(box, shares), strict=True))
        answer = boxes.answer()
        return Menu(
            chosen=steps(ticked),
            buttons=[*(box(row) for row in items), *rest.buttons],
            parts=parts,
            areas={name: area for name, area in self.part_actions.areas.items() if name in parts},
            status=self._said(boxes.status()),
            confirm=Button(
                label=self._said(Text("Confirm") if ticked or not answer else Text("Choose none")),
                play=list(map(str, answer or ())),
                refusal="" if answer else self._said(boxes.too_few()),
            ),
        )


@voice_cache(4096)
def _help(voice: Voice, action: type[bc.Action]) -> str:
    return clean(voice(help_of(action)))


@lru_cache(maxsize=16384)
def _action_of(game: bc.Game[Any], text: str) -> bc.Action | None:
    """None if the text is only the first words of some."""
    try:
        return game.parse_action(text)
    except bc.IllegalAction:
        return None


def _part_itself(name: str, placed: PlacedPart) -> Part:
    return placed.part


def _not_a_choice(step: str) -> bc.IllegalAction:
    return bc.IllegalAction(Text("{step} is not one of the choices", step=quoted(step)))


def _leaves(listed: list[MenuEntry]) -> Iterator[Option]:
    for _, leads_to in listed:
        yield from _leaves(leads_to) if isinstance(leads_to, list) else [leads_to]
