"""A built site, in a folder or at a URL."""

import json
import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.search.download import LOGIN_ADVICE, Downloader, RefusedError
from mkdocs_agent_memory.search.layout import FOLDER, MANIFEST
from mkdocs_agent_memory.search.reader import Index

_USUAL_MOUNTS = ("", "memory/")
# A home page loads our script from the mount, or only leads there.
_WAY_TO_MOUNT = re.compile(
    rb"""src=["']?([./\w%~-]*?)assets/agent-memory/site\.js|"0; url=([./\w%~-]*/)"""
)
_PAGE_OR_QUERY = re.compile(r"(?:/[^/]*\.html|/llms\.txt)?(?:[?#].*)?$")
_OUTSIDE = re.compile(r"^/|\\|^\w:|(?:^|/)\.\.(?:/|$)")

Get = Callable[[str], bytes | None]
"""Gives the content at a place, or None if there is none."""


class BuiltSite:
    """The address may be that of the site, or of its memory pages."""

    def __init__(self, address: str) -> None:
        self._is_url = "://" in address
        self._get: Get = _read
        if self._is_url:
            self._get = Downloader(address).get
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

    def read(self, path: str) -> bytes:
        content = None if _OUTSIDE.search(path) else self._get(self.place(path))
        if content is None:
            raise UserError(f"{self.place(path)} is missing. If the site just changed, try again.")
        return content

    @cached_property
    def _mount(self) -> str:
        """Looked for on first use, so that a server for agents can start while the site is down."""
        problem = (
            f"{self._base} has no search index. Give the folder or URL of a site that this version "
            "of mkdocs-agent-memory has built."
        )
        for mount in self._possible_mounts():
            try:
                content = self._get(f"{mount}{FOLDER}/{MANIFEST}")
            except RefusedError as error:  # as some hosts do for any file that they lack
                problem = str(error)
                continue
            if _is_manifest(content):
                return mount
            if content is not None:
                problem = f"{mount}{FOLDER}/{MANIFEST} is not a search index."
                problem += f" It may be a login page. {LOGIN_ADVICE}" * self._is_url
        raise UserError(problem)

    def _possible_mounts(self) -> Iterator[str]:
        base = self._base
        yield from (base + mount for mount in _USUAL_MOUNTS)
        home = self._get(base if self._is_url else f"{base}index.html") or b""
        if link := _WAY_TO_MOUNT.search(home):
            way = (link[1] or link[2] or b"").decode(errors="replace")
            yield urljoin(base, way) if self._is_url else base + unquote(way)


def _read(path: str) -> bytes | None:
    return Path(path).read_bytes() if os.path.isfile(path) else None


def _is_manifest(content: bytes | None) -> bool:
    try:
        manifest = json.loads(content or b"")
    except (ValueError, RecursionError):
        return False
    return isinstance(manifest, dict) and "version" in manifest
