"""What a rule can wait for, and what it is told."""

import json
import pickle
import subprocess
import sys
import traceback

import pytest

import boardcore as bc
from boardcore.engine.inspection import is_follow_up
from boardcore.testing import Position, check_game, play


def dealt(game, *hands, at="each-player"):
    position = Position(game)
    for player, hand in zip(position.state.players, hands, strict=False):
        position.put(player.hand, *hand.split())
    return position.start(at)


def texts(match, seat):
    return [str(action) for action in match.actions(seat)]


def test_a_rule_is_told_the_action_and_can_call_another(parlour):
    game = parlour.load("""
        async def auction(t, first, most=3):
            bids = await t.ask_all(t.seats, lambda seat: Bid.each(range(most + 1)))
            winner = max(t.seats, key=lambda seat: (bids[seat].amount, seat == first))
            return winner, bids[winner].amount

        async def turn(t, seat):
            if await t.ask(seat, Knock(), bc.PASS) != bc.PASS:
                won, paid = await auction(t, seat, most=2)
                t.state.players[won].points += 5 - paid
    """)
    match = game.start(0)
    assert (texts(match, 0), match.question.prompt(game)) == (["knock", "pass"], "Knock")
    assert not is_follow_up(match)
    play(match, "knock")
    assert (match.to_act, is_follow_up(match)) == ((0, 1), True)
    play(match, "bid 2", seat=1)
    assert "bid" not in str(match.events(0))
    play(match, "bid 1", "pass")
    assert match.result.scores == (0, 3)
    assert bc.Played(1, game.parse_action("bid 2")) in match.events(None)
    assert game.num_actions == 6
    check_game(game, games=2)


def test_a_question_takes_its_words_its_refusal_and_free_actions(parlour):
    game = parlour.load("""
        class Boast(bc.Decision):
            actions = (Knock,)

            def options(self, t, seat):
                return [Knock()] if t.state.players[seat].points < 2 else []

            def apply(self, t, seat, action):
                t.state.players[seat].points += 1

        async def turn(t, seat):
            me = t.state.players[seat]
            bid = await t.ask(
                seat,
                Bid.each(range(me.points + 1)),
                text=f"Bid up to {me.points}",
                why_not=lambda t, seat, bid: f"{bid.amount} is over {me.points}",
                free=Boast,
                name="wager",
            )
            note(t, bid)
    """)
    match = game.start(0)
    with pytest.raises(bc.IllegalAction, match="1 is over 0"):
        play(match, "bid 1")
    play(match, "knock")
    question = match.view(1).question
    assert isinstance(question, bc.Wait)
    assert (question.name, question.prompt(game)) == ("wager", "Bid up to 1")
    assert pickle.loads(pickle.dumps(question)).prompt(game) == "Bid up to 1"
    play(match, "bid 1")
    assert match.state.notes == ["bid 1"]
    check_game(game, games=2)


def test_a_rule_can_await_a_decision_with_or_without_its_apply(parlour):
    game = parlour.load("""
        class Raise(bc.Decision):
            least: int
            actions = (Bid,)

            def asks(self, t, seat):
                return self.least < 4

            def options(self, t, seat):
                return Bid.each(range(self.least, 4))

        class Echo(Raise):
            async def apply(self, t, seat, action):
                note(t, "echo", action, await t.ask(seat, Knock()))

        async def turn(t, seat):
            first = await t.ask(seat, Raise(1))
            chosen = Echo(first.amount + 1)
            note(t, first, await t.ask(1 - seat, chosen))
    """)
    match = game.start(0)
    assert match.question.least == 1
    play(match, "bid 1", "bid 2", "knock", "bid 3")
    assert match.state.notes == ["echo bid 2 knock", "bid 1 bid 2", "bid 3 pass"]
    check_game(game, games=2)


def test_picks_give_an_item_or_a_list(parlour):
    game = parlour.load("""
        def names(items):
            return [CARDS[item].name for item in items]

        async def turn(t, seat):
            me = t.state.players[seat]
            card = await t.pick(seat, "hand", to="pile", optional=True, action="lay")
            if card is None:
                return
            dearer = await t.pick(
                seat, me.hand, to="shown", count=2, where=lambda c: CARDS[c].cost > CARDS[card].cost
            )
            note(t, *names([card, *dearer]))
            await t.pick(seat, "shown", to="hand", count=None, optional=True, rest="pile")
            await t.pick(seat, "hand", to="deck", count=2, sealed=True, action="bury")
    """)
    match = dealt(game, "elm ash oak fir fir")
    play(match, "lay elm")
    assert texts(match, 0) == ["pick oak", "pick fir"]
    assert match.question.source == "players[0].hand"
    play(match, "pick oak", "pick fir", "pick fir", "done", "bury fir", "bury ash")
    assert match.over
    assert match.state.notes == ["elm oak fir"]
    state, name = match.state, game.cards.get
    assert " ".join(name(item).name for item in state.pile + state.deck[-2:]) == "elm oak fir ash"
    assert "bury" not in str(match.events(1))
    check_game(game, games=3)


def test_a_pick_from_an_empty_zone_is_skipped(parlour):
    game = parlour.load("""
        def shrug(t, seat):
            note(t, "nothing")

        async def turn(t, seat):
            card = await t.pick(seat, "shown", otherwise=shrug)
            note(t, card, await t.pick(seat, "pile", count=2))
    """)
    assert game.start(0).state.notes == ["nothing", "None []"] * 2


def test_one_queue_takes_any_step(parlour):
    game = parlour.load("""
        LAY = bc.Pick("hand", to="pile", action="lay")
        POWERS = {"greet": lambda t, seat: note(t, "hello", seat)}

        async def knock(t, seat, words="effect"):
            await t.ask(seat, Knock())
            note(t, words, seat)

        EFFECT = bc.Effect("rap", knock)

        def plain(t, seat):
            t.ask(seat, LAY)
            t.then(knock(t, 1 - seat, "queued"), POWERS["greet"])

        async def turn(t, seat):
            t.run(EFFECT, 1 - seat)
            note(t, "before")
            await knock(t, seat, "awaited")
            await t.then(plain)
            note(t, "after", len(t.state.pile))
    """)
    match = dealt(game, "ash")
    for text in "knock", "knock", "lay ash", "knock":
        match = bc.from_json(match.resample(0, 1).to_json(), game=game)
        play(match, text)
    order = ["before", "effect 1", "awaited 0", "queued 1", "hello 0", "after 1", "before"]
    assert match.state.notes == order
    check_game(game, games=1)


def test_a_pick_for_all_seats_can_be_queued(parlour):
    game = parlour.load("""
        DISCARD = bc.Together(bc.Pick("hand", to="pile", action="discard"))

        async def turn(t, seat):
            await t.then(DISCARD)
            note(t, len(t.state.pile))
    """)
    match = bc.from_json(game.start(0).resample(0, 0).to_json(), game=game)
    assert match.to_act == (0, 1)
    match.playout(0)
    assert match.state.notes == ["2", "4"]


def test_closures_methods_and_triggers_may_wait(parlour):
    game = parlour.load(
        """
        def bidding(most):
            async def bid(t, seat):
                async def twice():
                    return [await t.ask(seat, Bid(most)), await t.ask(seat, Bid(most))]
                note(t, *await twice())
            return bid

        WHEN = bc.When("lay", "ash", bidding(2), zone="pile")

        async def turn(t, seat):
            await t.pick(seat, "hand", to="pile", then=lambda t, seat, card: t.game.laid(t, seat))
        """,
        flow="bc.EachPlayer(turn, bidding(1))",
        more="""
        async def laid(self, t, seat):
            await t.trigger("lay", seat)
            note(t, self.name)
        """,
    )
    match = dealt(game, "ash")
    for text in "pick ash", "bid 2", "bid 2", "bid 1", "bid 1":
        match = bc.from_json(match.resample(0, 1).to_json(), game=game)
        play(match, text)
    assert match.state.notes == ["bid 2 bid 2", "parlour", "bid 1 bid 1"]


def test_a_step_passes_by_returning_pass(parlour):
    rules = """
        async def turn(t, seat):
            if await t.ask(seat, Knock(), bc.PASS) == bc.PASS:
                return bc.PASS
            await t.ask(seat, Bid(1), bc.PASS)
    """
    match = parlour.load(rules, "bc.UntilAllPass(turn)").start(0)
    play(match, "knock", "pass", "pass")
    assert (match.to_act, match.view(0).passed) == ((0,), (1,))
    play(match, "pass")
    assert match.over


def test_the_end_of_the_game_stops_every_rule_at_its_next_wait(parlour):
    game = parlour.load("""
        async def resign(t, seat):
            await t.ask(seat, Knock())
            t.end()

        async def turn(t, seat):
            await resign(t, seat)
            note(t, "too late")
    """)
    match = game.start(0)
    play(match, "knock")
    assert (match.over, match.state.notes) == (True, [])


def test_undo_goes_back_to_a_wait(parlour):
    game = parlour.load("""
        async def turn(t, seat):
            bids = []
            for _ in range(3):
                bids.append((await t.ask(seat, Bid.each(range(4)))).amount)
            note(t, *bids)
    """)
    match = game.start(0)
    play(match, "bid 1", "bid 2")
    match.undo()
    play(match, "bid 3", "bid 0")
    assert match.state.notes == ["1 3 0"]


HOLDER = """
    import enum

    class Mood(enum.Enum):
        CALM = "calm"

    ROADS, GRID = Graph([("a", "b"), ("b", "c")]), Grid(3, 2)

    async def turn(t, seat):
        hand = t.state.players[seat].hand
        held = (
            0.5, range(3), Mood.CALM, {1, 2}, {"a": [hand]}, CARDS[5], Card("new", 0), note,
            GRID.cell(1, 1), ROADS.places("a"), ROADS.all_edges, CellMap(GRID).put((0, 1), "x"),
            bc.PASS, Bid(2), bc.TurnOrder.clockwise(2), t.game,
        )
        before = repr(held[:4] + held[5:])
        await t.ask(seat, Knock())
        note(t, repr(held[:4] + held[5:]) == before, held[4]["a"][0] is t.zone("hand", seat))
"""


def test_every_kind_of_held_value_comes_through_a_save(parlour):
    game = parlour.load(HOLDER)
    match = bc.from_json(game.start(0).resample(1, 1).to_json(), game=game).clone()
    play(match, "knock")
    assert match.state.notes == ["True True"]


def test_a_save_that_names_foreign_code_is_refused(parlour):
    game = parlour.load("    from os import system\n" + HOLDER)
    text = json.dumps(json.loads(game.start(0).resample(1, 1).to_json()))
    forged = text.replace(
        '["function note", "note"]', '["builtin_function_or_method system", "system"]'
    )
    assert forged != text
    with pytest.raises(bc.SaveError, match="the game no longer has"):
        bc.from_json(forged, game=game)


TWO_BIDS = """
    async def turn(t, seat):
        first = await t.ask(seat, Bid.each(range(4)))
        second = await t.ask(seat, Bid.each(range(4)))
        note(t, first, second)
"""
EDITED = TWO_BIDS.replace("first = ", "first = await t.ask(seat, Bid(0), bc.PASS) if seat else ")


def test_a_save_is_replayed_or_refused_once_its_rule_has_other_waits(parlour):
    match = parlour.load(TWO_BIDS).start(0)
    play(match, "bid 3")
    whole, sample = match.to_json(), match.resample(0, 1).to_json()
    edited = type(parlour.load(EDITED))
    match = bc.from_json(whole, game=edited)
    play(match, "bid 1")
    assert match.state.notes == ["bid 3 bid 1"]
    with pytest.raises(bc.SaveError, match="turn, whose waits or locals have changed"):
        bc.from_json(sample, game=edited)


def test_a_game_can_rearrange_a_snapshot_into_the_start_of_a_rule(parlour):
    sample = parlour.load(TWO_BIDS).start(0).resample(0, 1).to_json()
    more = """
        def rearrange(self, snapshot):
            snapshot["questions"] = [{"rules": [{"rule": "turn", "holds": {"seat": 0}}], "seat": 0}]
            return snapshot
    """
    match = bc.from_json(sample, game=type(parlour.load(EDITED, more=more)))
    play(match, "bid 2", "bid 1")
    assert match.state.notes == ["bid 2 bid 1"]


FAILING = """
    async def inner(t, seat):
        bid = await t.ask(seat, Bid.each(range(2)))
        return 1 / bid.amount  # here

    async def turn(t, seat):
        for lap in range(2):
            await inner(t, seat)
"""


def test_a_traceback_shows_the_authors_lines_and_the_callers(parlour):
    match = parlour.load(FAILING).start(0)
    with pytest.raises(bc.RulesError, match=f"in inner, {parlour.marked_line()}") as caught:
        play(match, "bid 0")
    frames = traceback.extract_tb(caught.value.__cause__.__traceback__)
    lines = [(each.name, each.line) for each in frames if each.filename == str(parlour.path)]
    assert lines == [("turn", "await inner(t, seat)"), ("inner", "return 1 / bid.amount  # here")]
    play(match, "bid 1")


def test_a_tracer_sees_the_authors_lines(parlour):
    match, seen = parlour.load(FAILING).start(0), []

    def tracer(frame, event, _):
        if (
            event == "line"
            and f"{frame.f_code.co_filename}:{frame.f_lineno}" == parlour.marked_line()
        ):
            seen.append((frame.f_locals["bid"].amount, frame.f_back.f_code.co_name))
        return tracer

    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        play(match, "bid 1")
    finally:
        sys.settrace(before)
    assert seen == [(1, "turn")]


def test_a_module_that_was_edited_since_its_import_is_refused(parlour):
    parlour.load(TWO_BIDS)
    script = (
        "import boardcore as bc, parlour, pathlib\n"
        "file = pathlib.Path(parlour.__file__)\n"
        "file.write_text(file.read_text().replace('first, second', 'second, first'))\n"
        "bc.load(parlour.Parlour)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=parlour.path.parent, capture_output=True, text=True
    )
    assert "has changed since it was imported" in done.stderr


def test_a_programs_own_coroutines_are_left_alone(parlour):
    rules = """
        import asyncio

        async def tick(t):
            try:
                await asyncio.sleep(t)
            finally:
                pass
    """
    assert parlour.load(rules + TWO_BIDS.replace("\n", "\n    ")).num_actions == 4
