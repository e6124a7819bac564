import pickle

import pytest

import boardcore as bc
from boardcore.testing import check_game, play
from tests.engine.toys import Card, Speak, note, toy


def deal(t):
    for seat in t.seats:
        t.move_all(t.state.deck, t.state.players[seat].hand, range(5 * seat, 5 * seat + 4))
    t.move_all(t.state.deck, t.state.row, [17, 18, 19])


def picking(source="hand", **how):
    return toy(deal, bc.EachPlayer(bc.Pick(source, **how)), bc.EachPlayer(Speak)).start(0)


def offered(match):
    return [str(action) for action in match.actions(match.to_act[0])]


def is_odd(t, seat, item):
    return item % 2


def record(t, seat, item):
    t.state.notes.append(f"{seat}:{item}")


def test_an_open_pick_goes_one_item_at_a_time():
    match = picking(to="discards", count=2, where=is_odd, optional=True, then=record, action="drop")
    assert offered(match) == ["drop 1", "drop 3", "pass"]
    play(match, "drop 3")
    assert (offered(match), match.state.notes) == (["drop 1", "done"], ["0:3"])
    assert bc.Played(0, match.history[0][1]) in match.events(1)
    play(match, "drop 1", "drop 5", "done", "pass")
    assert match.state.discards == [3, 1, 5] and isinstance(match.question, Speak)
    assert pickle.loads(pickle.dumps(match.history)) == match.history


def test_a_sealed_pick_tells_nothing_but_what_moves():
    match = picking(to="discards", count=lambda t, seat: seat + 2, sealed=True, then=record)
    play(match, "pick 3")
    assert (offered(match), match.state.notes) == (["pick 0", "pick 1", "pick 2"], [])
    play(match, "pick 1")
    assert (match.to_act, match.state.discards) == ((1,), [3, 1])
    assert match.events(1)[-1] == bc.Moved("players[0].hand", "discards", 2, None)


@pytest.mark.parametrize("where", [2, [2, 19], iter([2]), lambda t, seat, item: item == 2])
def test_a_hidden_hand_is_asked_even_if_it_can_only_pass(where):
    match = picking(where=where, otherwise=note("none"), action=Card)
    assert offered(match) == ["card 2"]
    play(match, "card 2")
    assert (offered(match), match.state.notes) == (["pass"], [])
    play(match, "pass")
    assert match.state.notes == ["none"] and 2 in match.state.players[0].hand


def test_a_public_zone_with_nothing_to_pick_is_skipped():
    match = picking("row", to="hand", where=is_odd, otherwise=note("none"), plays_itself=True)
    play(match, "pick 17")
    assert match.state.players[1].hand[-1] == 19
    assert match.state.notes == ["none"] and isinstance(match.question, Speak)


def test_no_limit_and_until():
    match = picking(to="row", count=None, until=lambda t: len(t.state.row) >= 9)
    play(match, "pick 0", "pick 1", "pick 2", "pick 3", "pick 5", "pick 6")
    assert isinstance(match.question, Speak)


@pytest.mark.parametrize("sealed", [False, True])
def test_a_pick_may_go_to_the_bottom(sealed):
    match = picking(to="deck", at=0, count=2, sealed=sealed)
    play(match, "pick 1", "pick 2")
    assert match.state.deck[:2] == [2, 1]
    own, other = ({tuple(match.resample(v, n).state.deck[:2]) for n in range(20)} for v in (0, 1))
    assert own == {(2, 1)} and (other == own) is not sealed


def test_declining_is_passing():
    game = toy(deal, bc.UntilAllPass(bc.Pick("row", to="hand", optional=True)), players=2)
    match = game.start(0)
    play(match, "pass", "pick 17", "pick 19", "pass")
    assert match.over and match.state.row == [18]


@pytest.mark.parametrize("optional", [False, True])
@pytest.mark.parametrize("way", ["open", "sealed", "together"])
def test_every_kind_passes_the_kit(way, optional):
    how = {"count": lambda t, seat: seat, "where": is_odd, "optional": optional}
    pick = bc.Pick("hand", to="discards", sealed=way == "sealed", **how)
    step = bc.Together(pick) if way == "together" else bc.EachPlayer(pick)
    assert check_game(toy(bc.Deal(4, "deck", "hand"), step, step), games=4).actions > 12


def test_a_refusal_says_why():
    match = picking(to="row", where=is_odd)
    for text, reason in ("pick 2", "cannot be chosen here"), ("pick 9", "there is no 9 to choose"):
        with pytest.raises(bc.IllegalAction, match=reason):
            play(match, text)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"source": "hands"}, "no zone 'hands': did you mean hand.*test_pick.py"),
        ({"where": [2, "two"]}, "no item has the label 'two'.*test_pick.py"),
        ({"at": 0}, "at= is a number, for a place in to="),
        ({"count": 2}, "say where they go"),
        ({"source": "deck"}, "seat 0 cannot see deck"),
    ],
)
def test_a_faulty_pick_is_named(how, message):
    with pytest.raises(bc.RulesError, match=message):
        picking(**how)


@pytest.mark.parametrize("sealed", [False, True])
def test_to_pick_nothing_is_to_pass(sealed):
    pick = bc.Pick("hand", to="row", optional=True, sealed=sealed)
    match = toy(bc.Deal(2, "deck", "hand"), bc.UntilAllPass(pick)).start(0)
    stop = "done" if sealed else "pass"
    play(match, stop, offered(match)[-1])
    assert match.view(None).passed == (0, 1)
    play(match, offered(match)[0], stop)
    assert match.over


ASIDE = bc.Pick("hand", to="row")


@pytest.mark.parametrize(
    ("step", "why"),
    [
        (
            lambda: bc.Pick("hand", then=lambda t, seat: 0),
            r"then= needs a function of \(t, seat, i",
        ),
        (lambda: bc.Pick("hand", then=Card), "then= needs a function"),
        (lambda: bc.Pick("hand", where=lambda t, item: 0), "where= needs a function"),
        (lambda: bc.Pick("hand", count="all"), "count= is a number"),
        (lambda: bc.Pick("hand", to="hand"), "needs no to="),
        (
            lambda: bc.Phase("both", bc.Pick("hand", action="card"), bc.Pick("row", action=Card)),
            "another action=",
        ),
        (lambda: [ASIDE], r"put \* before a list"),
        (lambda: lambda t: t.then(bc.Pick("hand")), "make it once"),
    ],
)
def test_a_newcomers_slips_are_named(step, why):
    with pytest.raises(bc.RulesError, match=why):
        toy(bc.EachPlayer(step())).start(0)


def test_an_expansion_lists_only_effects():
    more = bc.Expansion("more", game="toy", effects=[ASIDE])
    with pytest.raises(bc.RulesError, match="takes each Effect and When, not a Pick"):
        type(toy(bc.EachPlayer(ASIDE)))(expansions=[more])


def test_a_deal_may_count_and_reshuffle_for_each_seat():
    again = bc.Deal(2, "pack", "row", discards="hand")
    match = toy(bc.Deal(lambda t, seat: seat + 1, "deck", "hand"), again).start(0)
    assert [len(player.pack) for player in match.state.players] == [0, 0, 1]
    assert len(match.state.row) == 5


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize("order", [[1, 3], [3, 1]])
def test_items_move_in_the_order_picked(sealed, order):
    match = picking(to="deck", count=2, sealed=sealed)
    play(match, *(f"pick {card}" for card in order))
    assert match.state.deck[-2:] == order


@pytest.mark.parametrize("sealed", [False, True])
def test_the_rest_can_go_elsewhere(sealed):
    match = picking(to="pack", rest="discards", count=2, sealed=sealed)
    play(match, "pick 3", "pick 1")
    assert (match.state.players[0].hand, sorted(match.state.discards)) == ([], [0, 2])


def test_a_draft_takes_a_pick():
    game = toy(bc.Draft(bc.Pick("pack", to="hand", count=2), deck="deck", deal=5))
    match = game.start(0)
    match.playout(0)
    assert len(match.history) == 3 * 4 and {len(p.hand) for p in match.state.players} == {5}
