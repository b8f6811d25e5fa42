"""The two keys to the app: the owner's, and the one that allows labeling alone."""

import secrets
from enum import StrEnum

from simapp.catalog import Catalog


class Role(StrEnum):
    """Each value names the setting that holds its token."""

    OWNER = "token"
    LABELER = "labeler_token"


class Access:
    def __init__(self, catalog: Catalog) -> None:
        self._database = catalog.database

    def token(self, role: Role) -> str:
        return self._database.setting(role)

    def renew(self, role: Role) -> None:
        self._database.remember(role, secrets.token_urlsafe(24))

    def serve_at(self, origin: str) -> None:
        self._database.remember("origin", origin)

    def address(self, role: Role = Role.OWNER, origin: str | None = None) -> str | None:
        """At `origin`, or where the app was last served."""
        origin = origin or self._database.setting("origin")
        return origin and f"{origin}/?token={self.token(role)}"
