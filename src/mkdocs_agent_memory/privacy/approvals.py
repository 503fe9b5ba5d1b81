"""The keys by which an audit approves a value. They are stored, so they must never change."""

import hashlib
import html
import ipaddress
import re
from urllib.parse import unquote

from mkdocs_agent_memory.model.settings import Policy
from mkdocs_agent_memory.privacy.masking import EMAIL, IP_ADDRESS, PHONE

NAME = "name"
DETAILS = (EMAIL, IP_ADDRESS, PHONE, NAME)
"""The kinds of personal detail."""
GUESSED = "guessed encoding"
"""The kind of a whole file that is not Unicode. All other kinds to approve are suspects."""

_PRIVATE_RANGES = tuple(
    map(
        ipaddress.ip_network,
        (
            *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16"),
            *("fc00::/7", "fe80::/10"),
        ),
    )
)


def is_approved(policy: Policy, kind: str, value: str) -> bool:
    key = value_key(kind, value)
    is_listed = not policy.approved.isdisjoint((key, group_of(kind, value), kind))
    return (is_listed or option_for(policy, kind) is False) and key not in policy.overruled


def option_for(policy: Policy, kind: str) -> bool | None:
    """Return what `mask` says of a whole kind: True to mask it, False to publish it."""
    return {EMAIL: policy.emails, IP_ADDRESS: policy.ip_addresses}.get(kind)


def value_key(kind: str, value: str) -> str:
    """A hash, the same however a detail is spelt. It is written down only once approved."""
    if kind == PHONE:
        value = re.sub(r"\D", "", value)
    elif kind in (EMAIL, IP_ADDRESS):
        value = _plain(value)
    return hashlib.sha256(f"approved {value}".encode(errors="surrogatepass")).hexdigest()[:32]


def group_of(kind: str, value: str) -> str | None:
    """The domain of an e-mail address, or the private range of an IP address."""
    if kind == EMAIL:
        domain = _plain(value).rpartition("@")[2]
        return domain if re.fullmatch(r"[\w-]+(?:\.[\w-]+)+", domain) else None
    try:
        address = ipaddress.ip_address(value) if kind == IP_ADDRESS else None
    except ValueError:  # joined with a detail that overlaps it
        return None
    return next((str(one) for one in _PRIVATE_RANGES if address and address in one), None)


def _plain(address: str) -> str:
    """Without the escapes of a URL, of HTML or of Markdown."""
    return unquote(html.unescape(address)).replace("\\", "").lower()
