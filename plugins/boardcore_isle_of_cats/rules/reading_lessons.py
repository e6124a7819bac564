"""Read lessons: every lesson in hand is played."""

import boardcore as bc
from boardcore import Text

from ..actions import Name
from ..components import COLOURS
from ..state import Game, PublicLesson, Table


class NameLessonColour(bc.Decision):
    card: PublicLesson
    help = Text("The lesson is public: it scores that colour for every player.")
    actions = (Name,)

    def prompt(self, game: Game) -> str:
        return Text("Name a colour for: {lesson}", lesson=game.cards[self.card].text)

    def options(self, t: Table, seat: int) -> bc.Offer:
        return Name.each(COLOURS)


async def read_lessons(t: Table, seat: bc.Seat) -> None:
    hand, of_type = t.state.players[seat].hand, t.game.of_type
    if not hand:
        return
    t.move_all(hand, t.state.players[seat].lessons, [n for n in hand if n in of_type["lesson"]])
    public = [n for n in hand if n in of_type["public lesson"]]
    for number in public:
        t.move(number, hand, t.state.public_lessons)
    t.rule_out(hand, t.game.all_lessons)
    for number in public:
        if t.game.cards[number].rule.names_colour:
            await name_colour(t, seat, number)


async def name_colour(t: Table, seat: bc.Seat, lesson: PublicLesson) -> None:
    named = await t.ask(seat, NameLessonColour(lesson))
    t.state.named_colours[lesson] = named.colour
    await read_lessons(t, seat)  # a card played at this question may have drawn more


def reveal_lessons(t: Table) -> None:
    for player in t.state.players:
        t.reveal(player.lessons)
