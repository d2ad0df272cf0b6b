"""The web server, on this computer's loopback address, in a thread of its own."""

import asyncio
import atexit
import secrets
import socket
import threading
import time
import webbrowser
from dataclasses import dataclass

import uvicorn
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pyfactominer.app import sources
from pyfactominer.app.opening import Opening
from pyfactominer.app.server import shiny_app
from pyfactominer.tables.messages import check_flag, check_integer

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


_LOOPBACK = "127.0.0.1"


@dataclass(frozen=True, repr=False)
class RunningApp:
    """An app that answers at `url`."""

    url: str
    _server: uvicorn.Server
    _thread: threading.Thread

    def stop(self) -> None:
        """Stop the app, and remove what was uploaded."""
        self._server.should_exit = True
        self._thread.join()
        atexit.unregister(self.stop)

    def __repr__(self) -> str:
        return f"<The app at {self.url}>" if self._thread.is_alive() else "<A stopped app>"


def _in_notebook() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _listening(port: int | None) -> socket.socket:
    number = 0 if port is None else check_integer("port", port)
    try:
        return socket.create_server((_LOOPBACK, number))
    except (OSError, OverflowError) as error:
        raise OSError(f"Port {port} can't be used. Choose another, or give none.") from error


def serve(opening: Opening, port: int | None, browser: bool, block: bool | None) -> RunningApp:
    """Start the app, and wait for Ctrl-C if `block`, or by default outside a notebook."""
    browser, block = (
        check_flag("browser", browser),
        not _in_notebook() if block is None else check_flag("block", block),
    )
    shiny, listening, key = shiny_app(opening), _listening(port), secrets.token_hex(12)
    port = listening.getsockname()[1]
    config = uvicorn.Config(
        Guard(shiny, port, key),
        interface="asgi3",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        ws_ping_interval=None,  # a long analysis would miss its pings
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listening],), daemon=True)
    thread.start()
    while thread.is_alive() and not server.started:
        thread.join(0.01)
    if not server.started:
        listening.close()
        raise RuntimeError("The app's server did not start.")
    app = RunningApp(f"http://{_LOOPBACK}:{port}/{key}/", server, thread)
    atexit.register(app.stop)
    try:
        print(f"The app is at {app.url}{' (Ctrl-C stops it)' * block}", flush=True)
        if browser:
            webbrowser.open(app.url)
        while block and thread.is_alive():
            time.sleep(0.2)
    except KeyboardInterrupt:
        app.stop()
    return app
