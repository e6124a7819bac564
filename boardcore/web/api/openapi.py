"""The OpenAPI document, made from the types that the routes read and write."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

import msgspec
from starlette.requests import Request
from starlette.responses import Response

import boardcore as bc
from boardcore.web.api import messages

_TEXT = {"type": "string"}
_PARAMETERS: dict[str, tuple[str, dict[str, Any], str]] = {
    "id": ("path", _TEXT, "The table's id."),
    "lang": ("query", _TEXT, "The language of the words in the answer, such as zh-Hant."),
    "parts": ("query", _TEXT, "Which of actions, view and screen to send, between commas."),
    "wait": ("query", {"type": "integer", "minimum": 0, "maximum": 60}, "Seconds to wait."),
    "chosen": ("query", {"type": "array", "items": _TEXT}, "The clicks so far."),
    "If-None-Match": ("header", _TEXT, "The ETag of the report that the client has."),
}
_ABOUT = (
    "Send a seat's token as a bearer token; without one, you are a spectator. "
    "/api/tables/{id}/socket is a WebSocket, which takes a SocketRequest and sends a SocketReply."
)


class Operation(NamedTuple):
    method: str
    path: str
    handler: Callable[[Request], Awaitable[Response]]
    answer: Any
    """Its type. `str` stands for a page."""
    body: Any = None
    query: tuple[str, ...] = ()


def document(operations: Sequence[Operation]) -> dict[str, Any]:
    shapes = [messages.RefusalBody, messages.SocketRequest, messages.SocketReply]
    shapes += [shape for each in operations for shape in (each.answer, each.body) if shape]
    found, components = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    schemas = dict(zip(shapes, found, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for each in operations:
        paths.setdefault(each.path, {})[each.method.lower()] = _described(each, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "boardcore", "version": bc.__version__, "description": _ABOUT},
        "servers": [{"url": ".."}],  # from this document, wherever the server is mounted
        "paths": paths,
        "security": [{}, {"token": []}],
        "components": {
            "schemas": components | {"SocketRequest": schemas[messages.SocketRequest]},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _described(operation: Operation, schemas: dict[Any, Any]) -> dict[str, Any]:
    def content(shape: Any) -> dict[str, Any]:
        kind = "text/html" if shape is str else "application/json"
        return {"content": {kind: {"schema": schemas[shape]}}}

    names = ["lang", *operation.query]
    responses = {
        "200": {"description": "Done.", **content(operation.answer)},
        "default": {
            "description": "Refused. Nothing has changed.",
            **content(messages.RefusalBody),
        },
    }
    if "{id}" in operation.path:
        names.insert(0, "id")
    if operation.answer is messages.TableReport:
        names.append("parts")
    if "wait" in names:
        names.append("If-None-Match")
        responses["304"] = {"description": "The report has not changed."}
    described = {
        "operationId": operation.handler.__name__,
        "summary": operation.handler.__doc__ or "",
        "parameters": [_parameter(name) for name in names],
        "responses": responses,
    }
    if operation.body:
        described["requestBody"] = {"required": True, **content(operation.body)}
    return described


def _parameter(name: str) -> dict[str, Any]:
    place, schema, about = _PARAMETERS[name]
    required = place == "path"
    return {"name": name, "in": place, "required": required, "schema": schema, "description": about}
