"""`boardcore translate`."""

from pathlib import Path
from typing import Annotated

import typer

import boardcore as bc
from boardcore.cli.common import GAME
from boardcore.language.catalogues import CORE, CORE_FOLDER, files_in, standard
from boardcore.support.messages import printable

_SOURCES = (".py", ".pyx", ".js")


def command(
    game: Annotated[str, GAME],
    new: Annotated[
        list[str] | None,
        typer.Option("--lang", metavar="TAG", help="Start a catalogue, such as zh-Hant."),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit with 1 if any is not whole.")
    ] = False,
) -> None:
    """Update a game's catalogues of translations; with boardcore for GAME, the interface's."""
    from boardcore.language import extraction  # late: Babel is slow to import

    folder, name, templates = _templates(game)
    paths = {tag: folder / f"{name}.{tag}.po" for tag in map(standard, new or ())}
    paths |= files_in(folder, name)
    if not paths:
        raise bc.BoardcoreError(f"{folder} has no catalogue of {name}: start one with --lang")
    if not check:
        # All are read first, so that a broken one leaves the others as they were.
        updated = {path: extraction.updated(path, tag, templates) for tag, path in paths.items()}
        for path, catalog in updated.items():
            extraction.write(path, catalog)
    found = {path: extraction.faults(path, templates) for path in paths.values()}
    for path, faults in found.items():
        print(printable(f"{path}: {len(templates)} messages, {len(faults) or 'none'} to mend"))
        for fault in faults if check else ():
            print(printable(f"  {fault}"))
    if check and any(found.values()):
        raise typer.Exit(1)


def _templates(game: str) -> tuple[Path, str, dict[str, str | None]]:
    """The folder of its catalogues, the name that they begin with, and what they must have."""
    from boardcore.interaction.declared_words import declared_words
    from boardcore.language.extraction import marked_in
    from boardcore.render.wording import FOLDER, home_of, source_of

    if game == CORE:
        return CORE_FOLDER, CORE, marked_in(_files(Path(bc.__file__).parent))
    cls = type(bc.load(game))
    if (file := source_of(cls)) is None:
        raise bc.BoardcoreError(f"{cls.name} is defined in no file")
    home = home_of(file)
    marked = marked_in(_files(home) if (home / "__init__.py").exists() else [file])
    return home / FOLDER, cls.name, dict.fromkeys(declared_words(cls)) | marked


def _files(package: Path) -> list[Path]:
    """The scaffold's templates are another project's."""
    found = (path for path in sorted(package.rglob("*")) if path.suffix in _SOURCES)
    return [path for path in found if "templates" not in path.relative_to(package).parts]
