"""The two keys to the app: the owner's, and the one that allows labeling alone."""

import secrets
from enum import StrEnum

from simapp.services import Services


class Role(StrEnum):
    """Each value names the setting that holds its token."""

    OWNER = "token"
    LABELER = "labeler_token"


def access_token(services: Services, role: Role) -> str:
    return services.catalog.database.setting(role)


def renew_token(services: Services, role: Role) -> None:
    services.catalog.database.remember(role, secrets.token_urlsafe(24))


def remember_origin(services: Services, origin: str) -> None:
    services.catalog.database.remember("origin", origin)


def access_address(services: Services, role: Role = Role.OWNER, origin: str | None = None) -> str | None:
    """At `origin`, or where the app was last served."""
    origin = origin or services.catalog.database.setting("origin")
    return origin and f"{origin}/?token={access_token(services, role)}"
