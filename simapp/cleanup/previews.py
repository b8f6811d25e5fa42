"""The plans that the page is showing. It carries one out by naming it, and so can move nothing that it did not show."""

import secrets
import threading
from collections.abc import Container

from cachetools import LRUCache

from simapp.cleanup.plan import Plan
from simapp.errors import NotFound

MAX_PREVIEWS = 8


class Previews:
    """The latest few previews, by a random id."""

    def __init__(self) -> None:
        self._plans: LRUCache[str, Plan] = LRUCache(MAX_PREVIEWS)
        self._lock = threading.Lock()

    def hold(self, plan: Plan) -> str:
        """Keep a plan that is about to be shown, and give its id."""
        preview = secrets.token_hex(8)
        with self._lock:
            self._plans[preview] = plan
        return preview

    def ticked(self, preview: str, file_ids: Container[int]) -> Plan:
        """The part of a preview that the user left ticked. Raises `NotFound` if the preview is no longer held."""
        with self._lock:
            plan = self._plans.get(preview)
        if plan is None:
            raise NotFound("That preview is out of date. Open it again.")
        return Plan([removal for removal in plan.remove if removal.file.id in file_ids], folders=plan.folders)
