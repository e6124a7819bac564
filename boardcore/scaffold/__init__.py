"""Writes a new game's project from the files in templates/."""

import re
import shutil
from pathlib import Path
from string import Template

import boardcore as bc

_TEMPLATES = Path(__file__).parent / "templates"
_FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "init.py": "$package/__init__.py",
    "game.py": "$package/game.py",
    "tiles.csv": "$package/data/tiles.csv",
    "test_game.py": "tests/test_game.py",
}


def write_project(name: str, parent: Path) -> Path:
    """Write the project into `parent / name`, which must not exist, and return that folder."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or len(name) > 50:
        raise bc.BoardcoreError(
            f"{name!r} cannot name a game: use up to 50 lower-case letters, digits and single "
            "underscores, starting with a letter, such as my_game"
        )
    if name in bc.games():
        raise bc.BoardcoreError(f"a game named {name} is already installed: choose another name")
    title = name.replace("_", " ").title()
    words = {
        "name": name,
        "title": title,
        # Prefixed, so that neither another module nor the project's own folder can shadow it.
        "package": f"boardcore_{name}",
        "Game": f"{title.replace(' ', '')}Game",
    }
    project = parent / name
    try:
        project.mkdir()
    except FileExistsError:
        raise bc.BoardcoreError(
            f"{project} already exists: move it, or choose another name"
        ) from None
    except OSError as error:
        raise bc.BoardcoreError(f"cannot make {project}: {error.strerror}") from None
    try:
        for source, target in _FILES.items():
            path = project / Template(target).substitute(words)
            path.parent.mkdir(parents=True, exist_ok=True)
            text = (_TEMPLATES / f"{source}.in").read_text(encoding="utf-8")
            path.write_text(Template(text).substitute(words), encoding="utf-8")
    except OSError as error:
        shutil.rmtree(project, ignore_errors=True)
        raise bc.BoardcoreError(f"cannot write {project}: {error.strerror}") from None
    return project
