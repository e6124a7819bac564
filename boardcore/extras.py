"""Late imports of the heavy, optional dependencies."""

from importlib import import_module
from typing import Any

from boardcore.errors import MissingExtra


def require(module: str, extra: str) -> Any:
    """Import a module of an extra, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"this needs the extra {extra!r} ({error.name} is missing): "
            f'run pip install ".[{extra}]" in a checkout of boardcore'
        ) from error
