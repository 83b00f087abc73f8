"""OpenID Connect by Authlib: the authorization code flow, with PKCE, a state and a nonce."""

from collections.abc import Mapping, Sequence
from typing import Any

from authlib.integrations.starlette_client import OAuth
from starlette.requests import Request
from starlette.responses import Response

from utils.errors import Forbidden, Unavailable
from utils.hosting import OpenId
from utils.logs import Log

TIMEOUT_SECONDS = 10

log = Log("Access")


class Provider:
    def __init__(self, settings: OpenId, public_url: str) -> None:
        self._settings = settings
        self._callback = f"{public_url}/login/oidc/callback"
        self._client = OAuth().register(
            "provider",
            client_id=settings.client_id,
            client_secret=settings.client_secret,
            server_metadata_url=f"{settings.issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email profile",
                "code_challenge_method": "S256",
                "timeout": TIMEOUT_SECONDS,
            },
        )

    async def redirect(self, request: Request) -> Response:
        try:
            return await self._client.authorize_redirect(request, self._callback)
        except Exception as error:  # whatever the network or a wrong address gives
            log.error("The sign-in provider cannot be used", error=repr(error))
            raise Unavailable(
                "The sign-in provider does not answer.",
                "Try again, or have SPECDESK_OIDC_ISSUER checked.",
            ) from error

    async def identity(self, request: Request) -> tuple[str, str, str]:
        """The issuer, the subject and a name, from a token that Authlib has verified."""
        try:
            claims = (await self._client.authorize_access_token(request))["userinfo"]
            issuer, subject = str(claims["iss"]), str(claims["sub"])
        except Exception as error:  # Authlib, its JWT library and its client each have their own
            log.warning("The provider's answer was not accepted", error=repr(error))
            raise Forbidden(
                "The sign-in was not completed.", "Try again. The server's log has the reason."
            ) from error
        name = str(claims.get("email") or claims.get("preferred_username") or subject)
        if not is_allowed(claims, self._settings.allowed):
            raise Forbidden(f"{name} may not use this desk.", "Ask your administrator.")
        return issuer, subject, name


def is_allowed(claims: Mapping[str, Any], allowed: Sequence[str]) -> bool:
    """An address counts only if the provider has verified it: anyone can claim one."""
    if not allowed:
        return True
    email = str(claims.get("email", "")).lower()
    verified = claims.get("email_verified") in (True, "true")
    return verified and "@" in email and bool({email, email[email.rindex("@") :]} & set(allowed))
