"""Make MkDocs's development server fit to hold private memory, and to be left running."""

import errno
import os
import re
import signal
import socket
import threading
import traceback
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from mkdocs.livereload import LiveReloadServer

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.plugin.host import is_loopback

_HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>.*)\]|(?P<name>[^:]*?)\.?)(?::\d*)?")
_REFUSAL = (
    b"This site shows private memory, so it answers only as localhost or a loopback address.\n"
    b"To serve it under another name, run `agent-memory serve --published` "
    b"or `mkdocs serve --clean`.\n"
)


def prepare_server(*, is_local: bool) -> LiveReloadServer | None:
    """Find MkDocs's server before its first build. There is none unless `serve` is the caller."""
    if server := _server():
        _check_address(server)
        stop_as_on_ctrl_c()
        server._guess_type = _content_type  # type: ignore[method-assign]
        if hasattr(os, "fork"):  # or a worker that outlives a kill would keep the port
            os.register_at_fork(after_in_child=server.socket.close)
        if is_local:
            server.set_app(_loopback_only(server.serve_request))
    return server


def reload_error_pages(server: LiveReloadServer) -> None:
    """Add MkDocs's reload script to the 404 page, where a removed memory's tab ends up."""
    plain = server.error_handler

    def with_script(code: int) -> bytes | None:
        page = plain(code)
        return page and server._inject_js_into_html(page, server._visible_epoch)

    server.error_handler = with_script


def stop_as_on_ctrl_c() -> None:
    """Let SIGTERM and SIGHUP run the clean-up that Ctrl-C does, unless `nohup` ignores them."""
    once = threading.Lock()  # a closing terminal sends two, and the second must not cut it short

    def interrupt(*_: object) -> None:
        if once.acquire(blocking=False):
            raise KeyboardInterrupt

    if threading.current_thread() is threading.main_thread():
        for number in signal.Signals:
            if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, interrupt)


def _server() -> LiveReloadServer | None:
    """Find the server on the stack. `on_serve` comes too late, and never with `--no-livereload`."""
    callers = (frame for frame, _ in traceback.walk_stack(None) if frame.f_code.co_name == "serve")
    values = (value for frame in callers for value in frame.f_locals.values())
    return next((value for value in values if isinstance(value, LiveReloadServer)), None)


def _content_type(path: str) -> str:
    """Name the charset of Markdown and plain text, which cannot name their own as HTML does."""
    if path.endswith(".md"):  # not every system knows this type
        return "text/markdown; charset=utf-8"
    guessed: str = LiveReloadServer._guess_type(path)
    return f"{guessed}; charset=utf-8" if guessed == "text/plain" else guessed


def _check_address(server: LiveReloadServer) -> None:
    """Refuse an address in use, which MkDocs would find after the build, with a traceback."""
    host, port = server.server_address[:2]
    try:
        with socket.socket(server.address_family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # as the server does
            probe.bind((host, port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        problem = "is in use" if is_taken else f"cannot be used ({error.strerror})"
        raise UserError(
            f"Port {port} of {host!s} {problem}. "
            f"Choose another with -a, such as -a 127.0.0.1:{8002 if port == 8001 else 8001}."
        ) from None


def _loopback_only(application: WSGIApplication) -> WSGIApplication:
    """Answer only as localhost: any web page can point a name of its own at 127.0.0.1."""

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        host = _HOST_HEADER.fullmatch(environ.get("HTTP_HOST", ""))
        if host and is_loopback(host["ipv6"] or host["name"] or ""):
            return application(environ, start_response)
        start_response("403 Forbidden", [("Content-Type", "text/plain")])
        return [_REFUSAL]

    return guarded
