"""Read a built site, from a folder or from a URL with the headers for its login."""

import json
import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import BaseHandler, Request, build_opener

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.search.layout import FOLDER, MANIFEST
from mkdocs_agent_memory.search.reader import Index

_HEADER_VARIABLE = "AGENT_MEMORY_HEADER"
_LOGIN_ADVICE = f"Put the header for its login in {_HEADER_VARIABLE}, as `Name: value`."
_BAD_TOKEN = f" Or the token in {_HEADER_VARIABLE} may be bad: GitLab Pages then answers with 404."

_HEADER = re.compile(r"([\w-]+): *([ -~]+)", re.ASCII)
_TIMEOUT_SECONDS = 30
_MAX_BYTES = 200_000_000

_USUAL_MOUNTS = ("", "memory/")
# A home page loads our script from the mount, or only leads there.
_WAY_TO_MOUNT = re.compile(
    rb"""src=["']?([./\w%~-]*?)assets/agent-memory/site\.js|"0; url=([./\w%~-]*/)"""
)
_PAGE_OR_QUERY = re.compile(r"(?:/[^/]*\.html|/llms\.txt)?(?:[?#].*)?$")
_OUTSIDE = re.compile(r"^/|\\|^\w:|(?:^|/)\.\.(?:/|$)")


class _RefusedError(UserError):
    """The host answered, but not with the file."""


class BuiltSite:
    """A site in a folder or at a URL. The address may also be that of its memory pages."""

    def __init__(self, address: str) -> None:
        self._is_url = "://" in address
        self._get: Callable[[str], bytes | None] = _read_file
        self._if_missing = ""
        if self._is_url:
            downloader = _Downloader(address)
            self._get, self._if_missing = downloader.get, _BAD_TOKEN * downloader.has_login
            address = quote(_PAGE_OR_QUERY.sub("", address, count=1), safe="%/:[]~+,;=&@!$'()*")
        elif not Path(address).is_dir():
            raise UserError(f"--site {address} is neither a folder nor an http(s) URL.")
        self._base = address.rstrip("/") + "/"

    def index(self) -> Index:
        """Return the index as it is now."""
        return Index(lambda name: self.read(f"{FOLDER}/{name}"))

    def place(self, path: str) -> str:
        """Return the URL or the path on disk of a file below the mount."""
        return self._mount + (quote(path) if self._is_url else path)

    def find(self, path: str) -> bytes | None:
        """Return a file below the mount, or None if the site has none."""
        return None if _OUTSIDE.search(path) else self._get(self.place(path))

    def read(self, path: str) -> bytes:
        if (content := self.find(path)) is None:
            advice = f"If the site just changed, try again.{self._if_missing}"
            raise UserError(f"{self.place(path)} is missing. {advice}")
        return content

    @cached_property
    def _mount(self) -> str:
        """Find the mount on first use, so that `mcp` can start while the site is down."""
        problem = (
            f"{self._base} has no search index. Give the folder or URL of a site that this version "
            f"of mkdocs-agent-memory has built.{self._if_missing}"
        )
        for mount in self._possible_mounts():
            try:
                content = self._get(f"{mount}{FOLDER}/{MANIFEST}")
            except _RefusedError as error:  # as some hosts do for any file that they lack
                problem = str(error)
                continue
            if _is_manifest(content):
                return mount
            if content is not None:
                problem = f"{mount}{FOLDER}/{MANIFEST} is not a search index."
                problem += f" It may be a login page. {_LOGIN_ADVICE}" * self._is_url
        raise UserError(problem)

    def _possible_mounts(self) -> Iterator[str]:
        base = self._base
        yield from (base + mount for mount in _USUAL_MOUNTS)
        home = self._get(base if self._is_url else f"{base}index.html") or b""
        if link := _WAY_TO_MOUNT.search(home):
            way = (link[1] or link[2] or b"").decode(errors="replace")
            yield urljoin(base, way) if self._is_url else base + unquote(way)


class _Downloader(BaseHandler):
    """Sends the login to the site's own host and port alone, wherever a redirect leads."""

    def __init__(self, address: str) -> None:
        self._origin = _checked_origin(address)
        lines = os.environ.get(_HEADER_VARIABLE, "").strip().splitlines()
        headers = [_HEADER.fullmatch(line.strip()) for line in lines]
        if not all(headers):
            raise UserError(
                f"{_HEADER_VARIABLE} must hold `Name: value` in ASCII, one header on a line."
            )
        self._headers = [(header[1], header[2]) for header in headers if header]
        self.has_login = bool(self._headers)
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
            advice = f" It may need a login. {_LOGIN_ADVICE}" * is_login
            raise _RefusedError(f"{site} answered with HTTP status {error.code}.{advice}") from None
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            reason = getattr(cause, "strerror", None) or type(cause).__name__
            raise UserError(f"Cannot reach {site}: {reason}.") from None

    def http_request(self, request: Request) -> Request:
        """Add the headers before each request. urllib copies no login header to a redirect."""
        request.add_header("User-Agent", "agent-memory")
        if self._is_own(request.full_url):
            for name, value in self._headers:
                request.add_unredirected_header(name, value)
        return request

    https_request = http_request

    def _is_own(self, url: str) -> bool:
        scheme, host, port = self._origin
        upgraded = ("https", host, None) if scheme == "http" and not port else None
        return _origin(url) in (self._origin, upgraded)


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
        raise UserError(f"--site takes no password in its URL. {_LOGIN_ADVICE}")
    if scheme not in ("http", "https") or not host:
        raise UserError("--site takes a folder, or a URL that starts with http:// or https://.")
    return origin


def _read_file(path: str) -> bytes | None:
    return Path(path).read_bytes() if os.path.isfile(path) else None


def _is_manifest(content: bytes | None) -> bool:
    try:
        manifest = json.loads(content or b"")
    except (ValueError, RecursionError):
        return False
    return isinstance(manifest, dict) and "version" in manifest
