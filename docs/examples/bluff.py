"""Word of Honour, a game of bluff. Claim any friend's help, whether or not you hold that card.

Anyone may challenge a claim, and whoever is wrong loses a card. The last player with a card wins.
"""

from typing import Annotated

from msgspec import Struct

import boardcore as bc


class Friend(Struct, frozen=True):
    name: str
    text: str
    copies: int = 3


FRIENDS = bc.Kinds(
    "friends",
    [
        Friend("banker", "Collect 3 coins. Stops anyone from borrowing."),
        Friend("broker", "Swap cards with the deck. Guards you from robbery."),
        Friend("pickpocket", "Rob a rival of 2 coins. Guards you from robbery."),
        Friend("informer", "Pay 3 coins to accuse a rival, who loses a card."),
        Friend("lawyer", "Guards you from being accused."),
    ],
)
Role = Annotated[str, bc.Among(pool="friends")]


class Player(Struct):
    coins: int
    hand: Annotated[list[int], bc.Hidden("friends", seen_by=bc.OWNER)] = []
    lost: Annotated[list[int], bc.Public("friends")] = []


class State(Struct):
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("friends")]


class Work(bc.Action):
    text = "work for 1 coin"


class Borrow(bc.Action):
    text = "borrow 2 coins"


class Collect(bc.Action):
    text = "collect 3 coins"


class Swap(bc.Action):
    text = "swap cards"


class Rob(bc.Action):
    text = "rob seat {victim}"
    title = bc.Text("rob {victim}")
    victim: bc.Seat


class Accuse(bc.Action):
    text = "accuse seat {victim}"
    title = bc.Text("accuse {victim}")
    victim: bc.Seat


class Banish(bc.Action):
    text = "banish seat {victim}"
    title = bc.Text("banish {victim}")
    victim: bc.Seat


class Challenge(bc.Action):
    pass


class Block(bc.Action):
    text = "block with the {role}"
    role: Role


Deed = Work | Borrow | Collect | Swap | Rob | Accuse | Banish
PLAYER_AID = (
    "Choose a deed. To collect you claim the banker, to swap the broker, to rob the pickpocket, "
    "and to accuse (3 coins) the informer. To banish (7 coins) you need nobody."
)


async def turn(t, seat):
    me = t.state.players[seat]
    deed: Deed = await t.ask(seat, deeds(t, seat), text=PLAYER_AID)
    match deed:
        case Work():
            me.coins += 1
        case Borrow():
            if not await blocked(t, seat, deed, rivals(t, seat), ["banker"]):
                me.coins += 2
        case Collect():
            if await stands(t, seat, "banker", deed):
                me.coins += 3
        case Swap():
            if await stands(t, seat, "broker", deed):
                t.draw(t.state.deck, me.hand, 2)
                await t.pick(seat, "hand", to="deck", count=2, sealed=True, action="return")
                t.shuffle(t.state.deck)
        case Rob(victim):
            if not await stands(t, seat, "pickpocket", deed):
                return
            if not await blocked(t, seat, deed, [victim], ["pickpocket", "broker"]):
                loot = min(2, t.state.players[victim].coins)
                t.state.players[victim].coins -= loot
                me.coins += loot
        case Accuse(victim):
            if not await stands(t, seat, "informer", deed):
                return
            me.coins -= 3
            if not await blocked(t, seat, deed, [victim], ["lawyer"]):
                await lose_a_card(t, victim)
        case Banish(victim):
            me.coins -= 7
            await lose_a_card(t, victim)


def deeds(t, seat):
    """With 10 coins or more, a player must banish."""
    coins = t.state.players[seat].coins
    if coins < 10:
        yield from (Work(), Borrow(), Collect(), Swap(), Rob.each(rivals(t, seat)))
    if 3 <= coins < 10:
        yield Accuse.each(rivals(t, seat))
    if coins >= 7:
        yield Banish.each(rivals(t, seat))


async def stands(t, claimant: bc.Seat, role: Role, deed: Deed, blocking: bool = False):
    """Whether a claim stands: nobody challenges it, or the claimant shows the card."""
    for rival in rivals(t, claimant):
        answer = await t.ask(
            rival, Challenge(), bc.PASS, text=claim(claimant, role, deed, blocking)
        )
        if isinstance(answer, bc.Pass):
            continue
        proof = await t.pick(
            claimant,
            "hand",
            to="deck",
            where=role,
            optional=True,
            action="show",
            text=bc.Text(
                "{rival} challenges you. Show the {role}, or pass and lose a card",
                rival=bc.Text.seat(rival),
                role=role,
            ),
        )
        if proof is None:
            await lose_a_card(t, claimant)
            return False
        t.shuffle(t.state.deck)
        t.draw(t.state.deck, t.state.players[claimant].hand)
        await lose_a_card(t, rival)
        break
    return True


def claim(claimant, role, deed, blocking):
    words = bc.Text("{who} claims the {role}, to {deed}. Challenge that?")
    if blocking:
        words = bc.Text('{who} claims the {role}, to block "{deed}". Challenge that?')
    return words.format(who=bc.Text.seat(claimant), role=role, deed=in_words(deed))


def threat(doer, deed):
    words = bc.Text("{who} wants to {deed}. Block that?")
    return words.format(who=bc.Text.seat(doer), deed=in_words(deed))


def in_words(deed):
    if isinstance(deed, Rob | Accuse | Banish):
        return deed.title.format(victim=bc.Text.seat(deed.victim))
    return str(deed)


async def blocked(t, doer: bc.Seat, deed: Deed, seats, roles):
    """Whether one of these seats blocks a deed, with a claim to one of these roles that stands."""
    for seat in seats:
        if is_in(t, seat):
            answer = await t.ask(seat, Block.each(roles), bc.PASS, text=threat(doer, deed))
            if isinstance(answer, Block):
                return await stands(t, seat, answer.role, deed, blocking=True)
    return False


async def lose_a_card(t, seat):
    await t.pick(seat, "hand", to="lost", action="lose", text="Choose a card to lose")
    if sum(is_in(t, each) for each in t.seats) == 1:
        t.end()


def is_in(t, seat):
    return bool(t.state.players[seat].hand)


def rivals(t, seat):
    return [rival for rival in t.others(seat) if is_in(t, rival)]


class WordOfHonour(bc.Game):
    name = "word_of_honour"
    title = "Word of Honour"
    player_counts = (2, 3, 4, 5, 6)
    friends = FRIENDS

    def setup(self, rng):
        players = [Player(coins=2) for _ in range(self.players)]
        if self.players == 2:
            players[0].coins = 1
        return State(players, rng.shuffled(FRIENDS))

    def flow(self):
        return [bc.Deal(2, "deck", "hand"), bc.Turns(bc.If(is_in, turn))]

    def score(self, state, seat):
        return {"cards": len(state.players[seat].hand)}
