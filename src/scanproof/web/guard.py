"""Who may ask, from where, and with how much. Every request passes here first."""

import base64
import binascii
import ipaddress
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RETRY_AFTER = {"Retry-After": "5"}
BUSY = "Too many checks are waiting. Try again in a few seconds."
_SMALL_BYTES = 64 * 1024  # of any request that is no upload
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; img-src data:; style-src 'self' 'unsafe-inline'; script-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


@dataclass
class Guard:
    app: ASGIApp
    token: str | None
    names: frozenset[str]  # that the server may be called by, besides loopback's
    most_bytes: int
    has_room: Callable[[], bool]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        posted_to = scope["path"] if scope.get("method") == "POST" else ""
        is_a_job = posted_to.startswith("/api/jobs/")
        is_upload = is_a_job or posted_to == "/api/intake/files"
        most = self.most_bytes if is_upload else _SMALL_BYTES
        too_large = HTTPException(413, f"A request may have at most {most:,} bytes.")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > most:
                raise too_large
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope, headers)
        if not refusal and int(headers.get("content-length", 0)) > most:
            refusal = too_large
        if not refusal and is_a_job and not self.has_room():
            refusal = HTTPException(503, BUSY, RETRY_AFTER)
        app = (
            JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            if refusal
            else self.app
        )
        return await app(scope, counted, with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> HTTPException | None:
        host = headers.get("host", "")
        if not self._is_own(host):
            return HTTPException(403, "The server does not go by that name. See --allow-host.")
        # Another site may link to the app's pages, and do nothing else.
        is_a_page = scope.get("method") == "GET" and not scope["path"].startswith("/api/")
        is_a_link = is_a_page and headers.get("sec-fetch-mode") == "navigate"
        is_foreign = (
            headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_a_link
        )
        if is_foreign or headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return HTTPException(403, "Requests from other sites are refused.")
        if self.token and not secrets.compare_digest(_credential(headers), self.token.encode()):
            asking = {"WWW-Authenticate": 'Basic realm="scanproof", charset="UTF-8"'}
            return HTTPException(
                401, "Give the token, as a bearer token or as the password.", asking
            )
        return None

    def _is_own(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            # A hostile site can point a name of its own here, but it cannot go by an address.
            return (
                is_loopback(name)
                or name in self.names
                or bool(self.token and ipaddress.ip_address(name))
            )
        except ValueError:
            return False


def _credential(headers: Headers) -> bytes:
    scheme, _, value = headers.get("authorization", "").encode("latin-1").partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(binascii.Error):
            return base64.b64decode(value).partition(b":")[2]
    return value if scheme.lower() == b"bearer" else b""
