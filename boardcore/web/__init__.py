"""Tables in a browser: an ASGI app that plays any game. It needs the extra `web`."""

from boardcore.extras import require

require("starlette", "web")

from boardcore.web.guards import Limits  # noqa: E402
from boardcore.web.server import Server  # noqa: E402
from boardcore.web.storage.records import TableInfo  # noqa: E402

__all__ = ["Limits", "Server", "TableInfo"]
