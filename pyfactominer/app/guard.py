"""What a request must be for the app to answer it."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pyfactominer.app import sources

# The page may load nothing from elsewhere, and run no script that is written in it.
# plotly's WebGL needs eval. The two scripts that Shiny writes in are for widgets we don't use.
_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    """Lets through this computer's own requests for `/key/...`, from no other site's page.

    The key keeps out the other users of a shared computer.
    """

    app: ASGIApp
    port: int
    key: str

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host")
        if host not in (f"127.0.0.1:{self.port}", f"localhost:{self.port}"):
            return 403, "The app answers at 127.0.0.1 and localhost only."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The app doesn't answer other sites' pages."
        start = scope["path"][: len(self.key) + 2]
        if not secrets.compare_digest(start.encode(), f"/{self.key}/".encode()):
            return 404, "Open the whole address that the app printed when it started."
        if scope.get("method") == "POST":
            if "transfer-encoding" in headers or "content-length" not in headers:
                return 411, "An upload must state its length."
            if int(headers["content-length"]) > sources.MOST_MEGABYTES * 10**6:
                return 413, f"An upload may hold {sources.MOST_MEGABYTES} MB."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif (refusal := self._refusal(scope)) is None:
            await self.app({**scope, "root_path": f"/{self.key}"}, receive, with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(refusal[1], refusal[0])(scope, receive, send)
