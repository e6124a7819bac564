"""The base class of every game."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from operator import index
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, TypeVar

from boardcore.engine.components.expansion import Expansion
from boardcore.engine.components.options import (
    RESERVED,
    Options,
    checked_options,
    option_data,
    split_encoding,
)
from boardcore.engine.components.rows import Rows
from boardcore.engine.components.tables import ComponentTable
from boardcore.engine.explaining import Explained
from boardcore.engine.flow.nodes import Step
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.codec import Codec, ViewportOf
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Event
from boardcore.engine.moves.offers import Actions
from boardcore.engine.moves.result import ScoreBounds
from boardcore.engine.moves.seating import Seating
from boardcore.engine.play.compiled import Engine
from boardcore.engine.play.match import Match, from_seed
from boardcore.engine.play.seeing.view import View
from boardcore.engine.play.table import Table
from boardcore.engine.plugins.registry import find_expansions
from boardcore.engine.program.discovery import attributes
from boardcore.engine.program.program import Program
from boardcore.engine.reloading import reduced, reduced_for, welcome
from boardcore.engine.rng import Rng
from boardcore.engine.schema.game_schema import Schema, kinds_of, properties
from boardcore.engine.secrets.narrowing import find_narrowings
from boardcore.errors import BoardcoreError, DataError, LoadError, RulesError
from boardcore.grid import CellSet, CentredSet, EndlessSet, HexSet
from boardcore.support import reject_generators
from boardcore.support.files import FilePath
from boardcore.support.messages import blame, one_of, quoted

if TYPE_CHECKING:
    from boardcore.engine.play.wire import Wire

S = TypeVar("S")
_T = TypeVar("_T")
_EAGER = ("prepare", "label", "describe", "catch_up")
_MOST_CHANCE_SAMPLES = 10_000


def depends_on(
    *fields: str, fixed: Callable[[Any], Iterable[str]] | None = None
) -> Callable[[_T], _T]:
    """Says which fields of the state `Game.planes` reads, so that it runs only when one changes.

    A path goes through lists and dicts, as in `@depends_on("players.tiles")`, and may not reach a
    hidden zone. The method is then given nothing but `view.state`, with just those fields.

    fixed: a function of the game that names the planes which are the same throughout every match,
    for a compact observation to drop. With no fields, all are.
    """
    if not all(isinstance(field, str) for field in fields):
        raise RulesError('depends_on takes the names of fields, as in @depends_on("players.tiles")')
    if fixed is not None and not callable(fixed):
        raise RulesError("fixed= takes a function of the game, which gives the names of planes")

    def mark(method: _T) -> _T:
        vars(method).update(_depends_on=fields, _fixed=fixed)
        return method

    return mark


class Game(Explained[S]):
    """A game's rules, for one player count and one choice of options. Immutable once loaded.

    A plugin subclasses it, sets `name` and `player_counts`, and writes `setup`, `flow` and
    `score`. All else is optional.
    """

    name: ClassVar[str]
    """What `load` and saves call it, in lower case."""
    title: ClassVar[str] = ""
    """What people call it; by default its name."""
    player_counts: ClassVar[Sequence[int]]
    """The numbers of players that it takes."""
    version: ClassVar[int] = 1
    """Raise it whenever a change could alter how a saved match replays; see `migrate`."""
    options: Any = Options()
    """An instance of an `Options` subclass: the defaults in the class, the choice once loaded."""
    follow_ups: Sequence[type[Decision]] = ()
    """Any decisions that rules ask with `t.ask`, beyond those in the game's own modules.

    `prepare` may set it, where it depends on the options.
    """
    free_everywhere: Sequence[Decision | type[Decision]] = ()
    """Decisions whose options are free actions at every question that is put to one seat.

    `prepare` may set it, where it depends on the options.
    """
    events: ClassVar[Sequence[type[Event]]] = ()
    """Any events that rules send with `t.emit`, beyond those in the game's own modules."""
    tables: ClassVar[Mapping[str, ComponentTable]] = {}
    """The component tables; each name is also a keyword of `load` that replaces the table."""
    holdings: ClassVar[Sequence[str]] = ()
    """The per-seat zones that an item enters when it is taken, for reports; by default, all."""
    teams: Sequence[Sequence[int]] = ()
    """The seats of each team, as in `((0, 2), (1, 3))`. One team of all is a co-operative game.

    A team wins as one, and its score is the mean of its seats'. `prepare` may set it.
    """
    score_bounds: ScoreBounds | None = None
    """A `ScoreBounds`, for solvers: the least and most final score, and whether they add up to 0.

    `prepare` may set it, where it depends on the options.
    """
    chance_samples: int = 32
    """About how many outcomes bots compare the best moves by, if a roll or a draw decides them.

    With 1 they trust a single sample, which is quicker.
    """
    weights: FilePath | None = None
    """A file from `boardcore train`, which `greedy` and `mcts` use unless they are given another.

    `prepare` may set it, where it depends on the options or the number of players.
    """

    validate_samples: ClassVar[bool] = True
    """Whether to deal a sample again until `validate` accepts it.

    Turn it off, for speed, if `validate` cannot depend on where the hidden items lie.
    """

    players: int
    """How many it was loaded for."""
    expansions: tuple[Expansion, ...]
    """Those that it was loaded with, by name."""

    # What a plugin writes.

    def prepare(self) -> None:
        """Build the components from `rows`, and refuse options that clash with `LoadError`."""

    def setup(self, rng: Rng) -> S:
        """A fresh state, with every item of every pool in some zone.

        Define its Structs at module level, and give `tag=True` to those in a union. A dict's keys
        must be ints, strs or Enums, and a float must be finite. A list or dict of zones keeps its
        length or its keys for the whole match. If this method chooses which piles are in play,
        declare the keys that there can be, as in `dict[Annotated[str, Among(pool="cards")], Pile]`.

        An undeclared list that is as long as the players counts as `PerSeat`, unless it lies in
        another list or holds a `PerSeat` one.
        """
        raise RulesError(f"{type(self).__name__} has no setup() method")

    def flow(self) -> Step | Sequence[Step]:
        """The order of play. The game ends when it runs out."""
        raise RulesError(f"{type(self).__name__} has no flow() method")

    def score(self, state: S, seat: int) -> Mapping[str, float]:
        """A seat's points, line by line, if the game ended now."""
        raise RulesError(f"{type(self).__name__} has no score() method")

    def tie_break(self, state: S, seat: int) -> Any:
        """What settles equal scores: a number or a tuple, the highest winning."""
        return 0

    def winners(self, state: S, scores: Sequence[float]) -> Iterable[int]:
        """The winning seats: by default the best by score, then tie-break, sharing what is left.

        A team is ranked by its mean score and its best tie-break. If one seat wins, its team does.
        """
        if self._seating.has_mates:
            scores = self._seating.shared(scores)
        ranks = [(score, self.tie_break(state, seat)) for seat, score in enumerate(scores)]
        best = max(ranks)
        return [seat for seat, rank in enumerate(ranks) if rank == best]

    def label(self, pool: str, item: Any) -> Any:
        """What actions call an item. Items that share a label are interchangeable.

        By default it is the name of its kind, if the pool has `Kinds`, or else the item itself.
        """
        kind = self._kind(pool, item)
        return item if kind is None else kind.name

    def describe(self, pool: str, item: Any) -> str:
        """What an item is or does, in words for a player: by default its kind's `text`."""
        text = getattr(self._kind(pool, item), "text", "")
        return text if isinstance(text, str) else str(text)

    def can_postpone(self, view: View[S], seat: int) -> bool:
        """Whether the open question is only a chance to play something that could be played later.

        A table passes such a question for a person, whatever they hold, unless they have raised
        their hand. So it must be false at the last chance. `view` is a spectator's, and thus to be
        asked tells nobody of a seat's cards.
        """
        return False

    def evaluate(self, t: Table[S, Any], seat: int) -> float:
        """How good the table looks for a seat, in points, for bots: by default its score.

        Return an `Appraisal`, to give training some amounts by which to correct it.
        """
        return sum(self.score(t.state, seat).values())

    def shortlist(self, t: Table[S, Any], seat: int, actions: Actions) -> Iterable[Action] | None:
        """Those of `actions` that bots should consider, best first; None means all.

        Put `DONE` or `PASS` first where the others are optional extras to a move.
        """
        return None

    def picture(self, view: View[S]) -> Any:
        """Describe a view as a `boardcore.render.Picture`; None gives a plain default."""
        return None

    def planes(self, view: View[S]) -> Mapping[str, CellSet | CentredSet | HexSet | EndlessSet]:
        """Board planes for learners, beyond the state's own cell sets. The names never vary.

        Mark it with `depends_on`, or it needs a view at every step.

        It is first called on the state as `setup` returns it, before any step of the flow.
        """
        return {}

    def traits(self, pool: str, item: Any) -> Mapping[str, Any] | None:
        """What an item is like, for learners: by name, a number, a word, or some words or cells.

        By default they are its kind's properties. None takes the cells of its row in the table
        that is keyed by the pool's labels, if any.
        """
        kind = self._kind(pool, item)
        return None if kind is None else properties(kind)

    def validate(self, state: S) -> Iterable[str]:
        """Yield whatever is impossible about a state, beyond its types and its pools."""
        return ()

    def migrate(self, snapshot: dict[str, Any], version: int) -> dict[str, Any]:
        """Bring the JSON snapshot of a save made under an older `version` up to date.

        Set `snapshot["knowledge"] = None` if zones or pools changed, and rename the path of a dict
        that moved in `snapshot["key_order"]`.
        """
        return snapshot

    def rearrange(self, snapshot: dict[str, Any]) -> dict[str, Any]:
        """Bring up to date the JSON snapshot of a save from before the rules were rewritten.

        It is for a rewrite that plays the same, and so keeps its `version`. It may also be given a
        snapshot that needs nothing.
        """
        return snapshot

    def catch_up(self, state: S, counts: Mapping[str, int], skipped: Container[str]) -> None:
        """Set the state's own counters for a `testing.Position` that starts part of the way in.

        `counts` has the keywords of its `start`; `skipped` the names of the steps that come
        before the starting step in the flow.
        """

    @classmethod
    def judge(cls, position: Any, **options: Any) -> dict[str, Any]:
        """Score a position that a user typed and name its winners, for `boardcore score`.

        Return `players`, each with its `total`, `breakdown` and any `name`, and `winners`.

        Any `note` is printed below the sheet. Check the input inside `with Faults()`, so that the
        user hears of every fault at once. The command reads a file of up to 1 MiB.
        """
        raise LoadError(f"{cls.name} cannot score a typed position")

    @classmethod
    def position_template(cls, **options: Any) -> str:
        """A position to fill in, as TOML with comments, for `boardcore score --template`."""
        raise LoadError(f"{cls.name} has no template of a typed position")

    # What the core provides.

    def __init__(
        self,
        players: int | None = None,
        *,
        expansions: Iterable[str | Expansion] = (),
        **options: Any,
    ) -> None:
        """The same as `load` with this class."""
        self._check_class()
        self.players = self._checked_players(players)
        self.expansions = find_expansions(type(self), expansions)
        encoding, options = split_encoding(type(self), options)
        self._given_keywords = frozenset(options)
        self._custom = {
            name: table._replaced(given, name, encoding)
            for name, table in self.tables.items()
            if (given := options.pop(name, None)) is not None
        }
        self.options = checked_options(self.name, self.options, options, self.tables)
        self._base_rows: dict[str, Rows] = {}
        self._all_rows: dict[str, Rows] = {}
        self._rule_groups: set[str] = set()
        try:
            reject_generators.check_methods(self, _EAGER, type(self).__name__)
            self._kinds = kinds_of(attributes(self))
            before = {*vars(self)}
            self.prepare()
            self._prepared_names = [name for name in vars(self) if name not in before]
            self._kinds = kinds_of(attributes(self))
            self._check_rule_groups()
            self._check_settings()
            self._seating = Seating(self.teams, self.players)
            self._engine = self._build()
        except (LoadError, DataError):
            raise
        except Exception as error:
            raise blame(self.name, error) from error
        # The interpreter reads attributes fastest from a dict that shares no keys with others.
        super().__setattr__("__dict__", dict(self.__dict__.items()))

    def rows(self, name: str) -> Rows:
        """One of `tables`: the user's file or the game's own, then each expansion's rows."""
        if name in self._all_rows:  # the file may have changed since, or be on another machine
            return Rows(self._all_rows[name]._source, self._all_rows[name])
        table = self.tables[name]
        base = self._custom[name] if name in self._custom else table._read(table.path)
        self._base_rows[name] = base
        rows = Rows(base._source, base)
        for expansion in self.expansions:
            if name in expansion.tables:
                rows += table._read(expansion.tables[name])
                table._check_keys(rows)
        self._all_rows[name] = Rows(rows._source, rows)
        return rows

    def rules(self, group: str, own: Mapping[str, _T]) -> dict[str, _T]:
        """The game's `own` named rules of a group, together with those of its expansions."""
        self._rule_groups.add(group)
        merged = dict(own)
        for expansion in self.expansions:
            for name, rule in expansion.rules.get(group, {}).items():
                if name in merged:
                    raise LoadError(f"expansion {expansion.name}: {group} already has {name!r}")
                merged[name] = rule
        return merged

    def start(self, seed: int | None = None) -> Match[S]:
        """Deal a new match. The same seed always gives the same game; None draws one."""
        return from_seed(self._engine, seed)

    @property
    def num_actions(self) -> int:
        """How many action ids there are."""
        return self._engine.codec.size

    def action_id(self, action: Action, at: Match[S] | View[S] | None = None) -> int:
        """An action's number, fixed for this loaded game.

        On an `EndlessGrid` it depends on the position, so give the match or any view of it as `at`.
        """
        return self._engine.codec.to_id(action, self._viewport_of(at))

    def action_from_id(self, number: SupportsIndex, at: Match[S] | View[S] | None = None) -> Action:
        """The action with this number. `at` is as for `action_id`."""
        return self._engine.codec.from_id(number, self._viewport_of(at))

    def _viewport_of(self, at: Match[S] | View[S] | None) -> ViewportOf | None:
        if at is None or not self._engine.codec.most_endless:
            return None
        return cache(partial(self._engine.schema.viewports.of, at.state))

    def parse_action(self, text: str) -> Action:
        """Read `str(action)` back; letter case and extra spaces do not matter."""
        return self._engine.codec.parse(text)

    def decode_action(self, data: bytes | str | Mapping[str, Any]) -> Action:
        """Read an action's JSON, or the dict parsed from it.

        An action may have at most 10,000 bytes, as JSON or as text.
        """
        return self._engine.codec.decode(data, self._wire.read)

    def schema(self) -> dict[str, Any]:
        """JSON Schemas, under the keys `view`, `event` and `action`."""
        return self._wire.schema()

    @cached_property
    def _wire(self) -> "Wire":
        from boardcore.engine.play.wire import Wire

        return Wire(self._engine)

    @classmethod
    def _check_class(cls) -> None:
        where = f"{cls.__module__}.{cls.__name__}"
        if not re.fullmatch(r"[a-z][a-z0-9_]*", str(getattr(cls, "name", ""))):
            raise LoadError(f'{where} needs a name in lower case, such as name = "my_game"')
        counts = getattr(cls, "player_counts", None)
        if not isinstance(counts, range | list | tuple) or not counts:
            raise LoadError(f"{where} needs its player counts, such as player_counts = (2, 3, 4)")
        if not isinstance(cls.options, Options):
            raise LoadError(f"{where}.options must be an instance, such as options = MyOptions()")
        taken = set(RESERVED)
        for name in (*cls.options.__struct_fields__, *cls.tables):
            if name in taken:
                raise LoadError(
                    f"{where}: the keyword {name!r} is taken; rename the option or table"
                )
            taken.add(name)

    def _checked_players(self, players: Any) -> int:
        counts = sorted(self.player_counts)
        if players is None:
            return next((count for count in counts if count > 1), counts[0])
        if isinstance(players, bool) or not hasattr(players, "__index__") or players not in counts:
            listed = ", ".join(map(str, counts[:-1])) + " or " * (len(counts) > 1) + str(counts[-1])
            raise LoadError(f"{self.name} is for {listed} players, not {quoted(players)}")
        return index(players)

    def _wins_by_score(self) -> bool:
        """Whether a seat that has the best score alone is sure to be the one winner."""
        return type(self).winners is Game.winners and not self._seating.has_mates

    def _validates_samples(self) -> bool:
        return self.validate_samples and type(self).validate is not Game.validate

    def _kind(self, pool: str, item: Any) -> Any:
        return self._kinds[pool].get(item) if pool in self._kinds else None

    def _check_rule_groups(self) -> None:
        for expansion in self.expansions:
            for group in sorted(expansion.rules.keys() - self._rule_groups):
                raise LoadError(
                    f"expansion {expansion.name} adds rules to {group!r}, which {self.name} "
                    f"does not take: {one_of(group, sorted(self._rule_groups))}"
                )

    def _check_settings(self) -> None:
        bounds, samples = self.score_bounds, self.chance_samples
        if not isinstance(bounds, ScoreBounds | None):
            raise RulesError(
                f"score_bounds is a bc.ScoreBounds(least, most) or None, not {quoted(bounds)}"
            )
        if not isinstance(self.weights, str | PathLike | None):
            raise RulesError(
                f"weights is the path of a file from `boardcore train`, not {quoted(self.weights)}"
            )
        if type(samples) is not int or not 1 <= samples <= _MOST_CHANCE_SAMPLES:
            raise RulesError(
                f"chance_samples is a whole number from 1 to {_MOST_CHANCE_SAMPLES:,}, "
                f"not {quoted(samples)}"
            )

    def _build(self) -> Engine:
        state = self.setup(Rng(0))
        schema = Schema(self, state, self._kinds)
        self._narrowings = find_narrowings(schema.layout, state)
        program = Program(self, schema)
        return Engine(schema, program, Codec(program.actions))

    def _settings(self) -> dict[str, Any]:
        """The keywords that load this game again, without any file of the user's."""
        tables = {name: rows._with_translations() for name, rows in self._custom.items()}
        return {**option_data(self.options), **tables}

    def __setattr__(self, name: str, value: object) -> None:
        if "_engine" in self.__dict__:
            raise BoardcoreError(f"a loaded game is immutable: keep {name!r} in the state")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        if "_engine" in self.__dict__:
            raise BoardcoreError(f"a loaded game is immutable: {name!r} cannot be deleted")
        super().__delattr__(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self)

    def _reduce_for(self, sender: Any) -> tuple[Any, ...]:
        return reduced_for(self, sender, Game)

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        welcome(cls)

    def __copy__(self) -> "Game[S]":
        return self

    def __deepcopy__(self, memo: object) -> "Game[S]":
        return self

    def __repr__(self) -> str:
        return f"<Game {self.name} for {self.players} players>"
