from typing import Any

from boardcore.engine.schema.marks import Known
from boardcore.engine.secrets.knowledge import Knowledge

def known_to(known: Knowledge, state: Any, viewer: int) -> dict[str, Known]: ...
