"""Make URL paths. Each comes from one name alone, so no other file can ever move a page.

`--` is reserved: a name that holds it gets a hash. That leaves `by--ann`, `agent--reviewer` and
`page--2` free for the site's own use.
"""

import hashlib
import os
import re
import unicodedata

_PLAIN = re.compile(r"[^\W_](?:[\w.-]{0,78}\w)?")
_RESERVED = re.compile(
    r"^(?:index|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?)$"  # MkDocs's, and Windows's
    r"|--|\.(?:html?|md|json|xml|png|jpe?g|gif|webp|avif)$"  # the files beside a page
)
_MAX_BYTES = 200
"""Most disks allow 255 for a name."""


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:6]


def slugify(text: str) -> str:
    """Join a text's words with dashes, in lower case. Different texts may give one result."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    return "-".join(words).encode()[: _MAX_BYTES // 2].decode(errors="ignore").strip("-")


def segment(name: str) -> str:
    """Make one part of a URL. Different names give parts that differ even on a case-blind disk."""
    if (
        _PLAIN.fullmatch(name)
        and not _RESERVED.search(name)
        and name == unicodedata.normalize("NFKC", name.casefold())
        and len(name.encode()) <= _MAX_BYTES
    ):
        return name
    return f"{slugify(name) or 'x'}--{digest(name)}"


def file_path(file: str) -> str:
    """Make the URL path of a Markdown file, below its folder's."""
    return "/".join(segment(part) for part in file.removesuffix(".md").split("/"))


def disk_name(path: str) -> str:
    """Spell a path so that the file's name is UTF-8 in any locale, as its URL is."""
    return os.fsdecode(path.encode(errors="surrogateescape"))
