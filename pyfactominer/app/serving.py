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

from pyfactominer.app.guard import Guard
from pyfactominer.app.opening import Opening
from pyfactominer.app.server import shiny_app
from pyfactominer.tables.messages import check_flag, check_integer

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
