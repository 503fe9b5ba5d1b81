"""Where a browser finds a repository."""

from urllib.parse import quote

_FORGES = ("github.", "gitlab.")
"""Hosts whose URLs are `/blob/HEAD/<path>`, `/commit/<hash>` and `/issues/<number>`."""


def web_url(remote: str | None) -> str | None:
    return f"https://{quote(remote)}" if remote and remote.startswith(_FORGES) else None
