"""A game's words for one viewer: its catalogues, its actions' titles and its picture's text."""

import inspect
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from msgspec.structs import asdict, replace

from boardcore import Action, Game
from boardcore.engine.inspection import table_translations
from boardcore.engine.moves.action import field_word
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.phrases import declared, names_seats, phrase, title_or_word
from boardcore.engine.schema.words import word
from boardcore.language import catalogues
from boardcore.language.catalogues import ENGLISH, MessageCatalogue, akin, files_in
from boardcore.language.text import SEMICOLON, Text, fields_in, template_of
from boardcore.language.voice import Voice, voice_cache
from boardcore.render.default.items import Listing
from boardcore.render.lettering import clean
from boardcore.render.model import Board, Card, Chart, Counter, Layer, Note, Panel, Part, Space

_P = TypeVar("_P", bound=Part)
FOLDER = "locale"


def voice_of(
    game: Game[Any] | type[Game[Any]], lang: str = ENGLISH, names: Sequence[str] = ()
) -> Voice:
    """A class of game will do for words that need none loaded, as in a lobby."""
    return _voice(cast(Hashable, game), catalogues.standard(lang), tuple(names))


@lru_cache(maxsize=4096)
def _voice(game: Any, lang: str, names: tuple[str, ...]) -> Voice:
    own = {tag: found for tag in akin(lang) if (found := _catalogues(game, tag))}
    return Voice(lang, list(map(clean, names)), own)


@lru_cache(maxsize=1024)
def _catalogues(game: Any, tag: str) -> list[MessageCatalogue]:
    """The columns of its tables come first, since a user may have replaced those."""
    found = []
    if isinstance(game, Game) and (columns := table_translations(game).get(tag)):
        found.append(MessageCatalogue({cell: (said,) for cell, said in columns.items()}))
    for folder, domain in dict.fromkeys(_shelves(game)):
        if path := files_in(folder, domain).get(tag):
            found.append(catalogues.read(path))
    return found


def _shelves(game: Game[Any] | type[Game[Any]]) -> Iterator[tuple[Path, str]]:
    """Each folder that may have a catalogue, with the name that its files begin with."""
    for expansion in getattr(game, "expansions", ()):
        rules = (rule for group in expansion.rules.values() for rule in group.values())
        files = [*expansion.tables.values(), *map(source_of, rules)]
        homes = (home_of(Path(file)) for file in files if isinstance(file, str | Path))
        yield from ((home / FOLDER, expansion.name) for home in homes)
    for cls in (game if isinstance(game, type) else type(game)).__mro__:
        if hasattr(cls, "name") and (file := source_of(cls)):
            yield home_of(file) / FOLDER, cls.name


def source_of(thing: Any) -> Path | None:
    with suppress(TypeError, OSError):
        return Path(inspect.getfile(thing))
    return None


def home_of(file: Path) -> Path:
    """The outermost package that holds a file, or its data; else the file's own folder."""
    home = file.parent
    while (home.parent / "__init__.py").exists() and not (home / FOLDER).is_dir():
        home = home.parent
    return home


def worded(part: _P, voice: Voice) -> _P:
    """As a viewer reads it. Ids and clicks go by the part as the game gave it."""
    said: _P = _worded(voice, part)
    return said


@voice_cache(16384)
def _worded(voice: Voice, part: Part) -> Any:
    def each(parts: Sequence[Part]) -> tuple[Part, ...]:
        return tuple(_worded(voice, inner) for inner in parts)

    def said(*fields: str) -> dict[str, Any]:
        return {field: clean(voice(getattr(part, field))) for field in fields}

    match part:
        case Panel():
            fields = said("title") | {"parts": each(part.parts)}
        case Board():
            fields = {"layers": each(part.layers)}
        case Layer():
            fields = said("name", "title")
        case Note():
            fields = said("text")
        case Chart():
            fields = {"rows": tuple(tuple(clean(voice(c)) for c in row) for row in part.rows)}
        case Card():
            fields = said("text", "corner", "title", "caption") | {"tags": each(part.tags)}
            if not part.title and (name := clean(voice(part.name))) != part.name:
                fields["title"] = name
            if part.diagram:
                fields["diagram"] = each(part._boards)
        case Space():
            fields = said("name", "value") | {"pieces": each(part.pieces)}
        case Listing():
            fields = said("name", "value", "title") | {"cards": each(part.cards)}
        case Counter():
            fields = said("name", "value")
    return replace(part, **fields)


def action_title(game: Game[Any], action: Action) -> str:
    """What a button says of it."""
    return title_with(game, type(action), asdict(action))


def title_with(game: Game[Any], action: type[Action], values: Mapping[str, Any]) -> str:
    """The same from its fields' values, where Ellipsis stands for one that is still to come."""
    template, forms = title_template(action), form_of(action).fields
    fields: dict[str, Any] = {}
    for name in fields_in(template_of(template)) & forms.keys():
        value, form = values[name], forms[name]
        if value is ...:
            fields[name] = "…"
        elif names_seats(form) or (value and isinstance(value, tuple) and not form.member):
            fields[name] = phrase(form, value, game)
        else:
            title = title_or_word(game, value, form.among.pool if form.among else None)
            is_titled = isinstance(title, Text) or title != word(value)
            fields[name] = title if is_titled else field_word(action, name, value)
    if type(values.get("n")) is int and not forms["n"].seat:
        fields["n"] = values["n"]  # It chooses the plural.
    return Text(template, **fields)


@lru_cache(maxsize=1024)
def title_template(action: type[Action]) -> str:
    """By default it is the action's text, whose name is in words: `set aside {card}`."""
    name = str(action.__struct_config__.tag).replace("-", " ")
    fields = (f"{{{field}}}" for field in action.__struct_fields__)
    return declared(action, "title") or action.text or " ".join([name, *fields])


def actions_in_words(game: Game[Any], texts: Iterable[str], voice: Voice) -> str:
    """Some actions, given by their text, as their buttons say them: for a hint, say."""
    titles = (action_title(game, game.parse_action(text)) for text in texts)
    return clean(voice(SEMICOLON.join(titles)))


def shortened(label: str) -> str:
    """With one … for all the fields that are still to come."""
    return re.sub("…[, ]…", "…", re.sub("…[, ]…[^…]*…$", "…", label))
