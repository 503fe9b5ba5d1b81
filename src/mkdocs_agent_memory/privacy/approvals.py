"""The keys by which an audit approves a value. They are stored, so they must never change."""

import hashlib
import html
import ipaddress
import re
from urllib.parse import unquote

from mkdocs_agent_memory.model.settings import Policy
from mkdocs_agent_memory.privacy.masking import EMAIL, IP_ADDRESS, PHONE

DETAILS = (EMAIL, IP_ADDRESS, PHONE)
"""The kinds that are no secrets. All others that can be approved are suspects."""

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
    if not policy.approved:
        return False
    key = value_key(kind, value)
    is_listed = key in policy.approved or group_of(kind, value) in policy.approved
    return is_listed and key not in policy.overruled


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
