"""The games and bots that a client may name. A game in a .py file follows edits of it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

import boardcore as bc
from boardcore.bots import BotSpec, bot_names
from boardcore.engine.components.options import check_keywords
from boardcore.engine.loading import GameSource, described, find_game
from boardcore.engine.reloading import reloaded
from boardcore.support.messages import one_of, quoted
from boardcore.web.store import Move

_TUNED = re.compile(r"(\w+):\w+=[0-9.]{1,9}(,\w+=[0-9.]{1,9}){0,9}")


class Shelf:
    def __init__(
        self, games: Iterable[GameSource] | None, bots: Iterable[str | type[Any]] | None
    ) -> None:
        self.games: dict[str, type[bc.Game[Any]]] = {}
        self.files: dict[str, Path] = {}
        self.problems: dict[str, str] = {}
        """By game: why its edited file does not load. Its last good rules stay in play."""
        self._sources: dict[str, bytes] = {}
        if isinstance(games, str) or isinstance(bots, str):
            raise bc.LoadError("games and bots are lists of names, not one name")
        for source in bc.games() if games is None else games:
            cls = find_game(source)
            if self.games.setdefault(cls.name, cls) is not cls:
                raise bc.LoadError(f"two of the games are named {cls.name}")
            if not isinstance(source, type) and source != cls.name:
                self.files[cls.name] = Path(source).resolve()
                self._sources[cls.name] = self.files[cls.name].read_bytes()
        specs = map(BotSpec, bot_names() if bots is None else bots)
        # Clients do not learn where a bot's file lies.
        self.bots = {re.sub(r".*[/\\](?=[^/\\]*\.py:)", "", spec.name): spec for spec in specs}

    def listing(self) -> dict[str, Any]:
        games = [described(cls) for cls in self.games.values()]
        return {"games": games, "bots": list(self.bots)}

    def game(self, name: str) -> type[bc.Game[Any]]:
        if name not in self.games:
            raise bc.LoadError(f"no game {quoted(name)} is served: {one_of(name, self.games)}")
        return self.games[name]

    def load(
        self, name: str, players: int, options: Mapping[str, Any], expansions: list[str]
    ) -> bc.Game[Any]:
        cls = self.game(name)
        check_keywords(options)
        for table in sorted(options.keys() & cls.tables.keys()):  # its value would name a file
            raise bc.LoadError(f"{table} is a component table, which a client cannot replace")
        return reloaded(cls, players, expansions, dict(options))

    def bot(self, name: str) -> BotSpec:
        """A listed bot, or a listed name with numbers for its keywords."""
        if name in self.bots:
            return self.bots[name]
        if (tuned := _TUNED.fullmatch(name)) and tuned[1] in self.bots:
            return BotSpec(name)
        raise bc.LoadError(f"no bot {quoted(name)} is served: {one_of(name, self.bots)}")

    def edited(self) -> list[str]:
        """Load the files that have changed, and name their games."""
        names = []
        for name, path in self.files.items():
            try:
                source = path.read_bytes()
            except OSError:  # an editor is replacing it
                continue
            if source != self._sources[name]:
                self._sources[name] = source
                names.append(name)
                try:
                    self.games[name] = self._tried(name, path)
                    self.problems.pop(name, None)
                except bc.BoardcoreError as error:
                    self.problems[name] = str(error).replace(str(path), path.name)
        return names

    @staticmethod
    def _tried(name: str, path: Path) -> type[bc.Game[Any]]:
        cls = find_game(path)
        if cls.name != name:
            raise bc.LoadError(f"the game is no longer named {name}: restart the server")
        cls()
        return cls

    def reopen(self, name: str, save: bytes, moves: list[Move]) -> tuple[bc.Match[Any], int]:
        """The match under the present rules, and how many last actions they no longer allow."""
        try:
            match = bc.from_json(save, game=self.game(name))
        except bc.SaveError:
            old = msgspec.json.decode(save)
            if name not in self.files or "seed" not in old["origin"]:
                raise
            # An author's edit keeps the rules' version, so only a replay can carry the match over.
            settings = {**old["options"], **old["custom_components"]}
            game = reloaded(self.game(name), old["players"], old["expansions"], settings)
            match, moves = game.start(int(old["origin"]["seed"])), old["actions"] + moves
        for number, (seat, text) in enumerate(moves):
            try:
                match.play(seat, match.game.parse_action(text))
            except (bc.IllegalAction, bc.RulesError):
                return match, len(moves) - number
        return match, 0
