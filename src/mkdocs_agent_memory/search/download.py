"""Fetch files from a site, with the headers for its login."""

import os
import re
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import BaseHandler, Request, build_opener

from mkdocs_agent_memory.model.errors import UserError

VARIABLE = "AGENT_MEMORY_HEADER"
LOGIN_ADVICE = f"Put the header for its login in {VARIABLE}, as `Name: value`."

_HEADER = re.compile(r"([\w-]+): *([ -~]+)", re.ASCII)
_TIMEOUT_SECONDS = 30
_MAX_BYTES = 200_000_000


class RefusedError(UserError):
    """The host answered, but not with the file."""


class Downloader(BaseHandler):
    """Sends the login to the site's own host and port alone, wherever a redirect leads."""

    def __init__(self, address: str) -> None:
        self._origin = _checked_origin(address)
        lines = os.environ.get(VARIABLE, "").strip().splitlines()
        headers = [_HEADER.fullmatch(line.strip()) for line in lines]
        if not all(headers):
            raise UserError(f"{VARIABLE} must hold `Name: value` in ASCII, one header on a line.")
        self._headers = [(header[1], header[2]) for header in headers if header]
        self._opener = build_opener(self)

    def get(self, url: str) -> bytes | None:
        """Return the content, or None if the site has no such file."""
        site = "{}://{}".format(*urlsplit(url))
        try:
            with self._opener.open(url, timeout=_TIMEOUT_SECONDS) as response:
                return bytes(response.read(_MAX_BYTES))
        except HTTPError as error:
            error.close()
            if error.code in (404, 410) and self._is_own(error.url):
                return None
            # Neither the answer's text nor a redirect's URL is shown: they may repeat the login.
            is_login = error.code < 400 or error.code in (401, 403) or not self._is_own(error.url)
            advice = f" It may need a login. {LOGIN_ADVICE}" * is_login
            raise RefusedError(f"{site} answered with HTTP status {error.code}.{advice}") from None
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            reason = getattr(cause, "strerror", None) or type(cause).__name__
            raise UserError(f"Cannot reach {site}: {reason}.") from None

    def http_request(self, request: Request) -> Request:
        """urllib calls this before each request, and copies no such header to a redirect."""
        request.add_header("User-Agent", "agent-memory")
        if self._is_own(request.full_url):
            for name, value in self._headers:
                request.add_unredirected_header(name, value)
        return request

    https_request = http_request

    def _is_own(self, url: str) -> bool:
        scheme, host, port = self._origin
        return _origin(url) in (
            self._origin,
            scheme == "http" and not port and ("https", host, None),
        )


def _origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    is_usual = (parts.scheme, parts.port) in (("http", 80), ("https", 443))
    return parts.scheme, parts.hostname, None if is_usual else parts.port


def _checked_origin(address: str) -> tuple[str, str | None, int | None]:
    try:
        origin = scheme, host, _ = _origin(address)
    except ValueError:
        raise UserError("--site is not a valid URL.") from None
    if "@" in urlsplit(address).netloc:
        raise UserError(f"--site takes no password in its URL. {LOGIN_ADVICE}")
    if scheme not in ("http", "https") or not host:
        raise UserError("--site takes a folder, or a URL that starts with http:// or https://.")
    return origin
