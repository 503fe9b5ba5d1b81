"""Where a link leads: to another host, to something local, or nowhere safe."""

import re
from html import escape
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it.common.utils import unescapeAll

_EXTERNAL = re.compile(r"(?:https?|ftps?|mailto|tel):|//", re.IGNORECASE | re.ASCII)
_SCRIPT = re.compile(
    r"(?:\w*script|data|blob|about|filesystem|jar|view-source):", re.IGNORECASE | re.ASCII
)
_IGNORED_BY_BROWSERS = re.compile(r"[\x00-\x20]+")
_WINDOWS_PATH = re.compile(r"(?:[A-Za-z]:|\.\.?|~|%\w+%)\\|\\\\\w")


class Destination(NamedTuple):
    url: str
    title: str = ""

    @classmethod
    def written(cls, url: str, title: str = "") -> "Destination":
        return cls(url if is_windows_path(url) else unescapeAll(url), unescapeAll(title))

    @property
    def is_external(self) -> bool:
        return _EXTERNAL.match(self.url) is not None

    @property
    def is_inert(self) -> bool:
        return _SCRIPT.match(_IGNORED_BY_BROWSERS.sub("", unquote(self.url))) is not None

    def split(self) -> tuple[str, str]:
        """The decoded target and fragment."""
        target, _, fragment = self.url.partition("#")
        return decode(target), decode(fragment)

    @property
    def href(self) -> str:
        return quote(self.url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")

    def anchor(self, label_html: str) -> str:
        title = f' title="{escape(self.title)}"' if self.title else ""
        return f'<a href="{escape(self.href)}"{title} rel="noopener noreferrer">{label_html}</a>'


def is_windows_path(url: str) -> bool:
    """In such a path a backslash is no escape, even before `.claude` or `_build`."""
    return _WINDOWS_PATH.match(url) is not None


def decode(text: str) -> str:
    return unquote(text).replace("\0", "\ufffd")
