"""Read one file safely, whatever it turns out to be and however it is encoded."""

import codecs
import errno
import os
import re
import stat
from pathlib import Path

from mkdocs_agent_memory.model.errors import UnreadableError

MAX_BYTES = 5 * 1024 * 1024

_TOO_LARGE = f"it is larger than {MAX_BYTES // 1024**2} MB"
_BINARY = "it is a binary file"
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8"),
)
# Tab, the line and page breaks, and the escape of pasted terminal output are text.
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1B), *range(0x1C, 0x20)])
_CUT_CHARACTER = re.compile(rb"\xe2\x80|\xf0\x9f|(?:[\xc3\xe2\xf0]|[\xe0-\xef][\x80-\xbf])\Z")


def read_bytes(path: Path) -> bytes:
    try:
        # Before opening, because merely opening a device or a pipe has effects.
        _require_small_file(path.stat())
        with os.fdopen(os.open(path, _OPEN_FLAGS), "rb") as file:
            status = os.fstat(file.fileno())
            _require_small_file(status)  # It may have been replaced since.
            data = file.read(status.st_size + 1)
            if len(data) > status.st_size:
                data += file.read(MAX_BYTES + 1 - len(data))
    except OSError as error:
        raise UnreadableError(_reason(error, path)) from error
    except ValueError as error:
        raise UnreadableError("its name is not a valid path") from error
    if len(data) > MAX_BYTES:
        raise UnreadableError(_TOO_LARGE)
    return data


def read_text(path: Path, *, allow_empty: bool = False) -> str:
    text = decode(read_bytes(path))
    if _is_binary(text):
        raise UnreadableError(_BINARY)
    text = normalised(text).removesuffix("\x1a")  # `copy a+b` ends with it
    if not allow_empty and (not text or text.isspace()):
        raise UnreadableError("it is empty")
    return text


def normalised(text: str) -> str:
    """With `\\n` for every line end, and without a byte order mark or NUL."""
    text = text.replace("\0", "").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _require_small_file(status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise UnreadableError("it is a folder")
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableError("it is a pipe, socket or device")
    if status.st_size > MAX_BYTES:
        raise UnreadableError(_TOO_LARGE)


def _reason(error: OSError, path: Path) -> str:
    if error.errno == errno.ELOOP:
        return "it is a symlink that loops"
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return "it is a broken symlink" if os.path.lexists(path) else "it no longer exists"
    if isinstance(error, PermissionError):
        return "there is no permission to read it"
    return f"it cannot be read ({error.strerror or type(error).__name__})"


def decode(data: bytes) -> str:
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return data.decode(encoding, "replace")
    if b"\0" in data and (unmarked := _unmarked_utf16(data)):
        return data.decode(unmarked, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("utf-8" if _is_damaged_utf8(data) else "cp1252", "replace")


def _unmarked_utf16(data: bytes) -> str | None:
    """Where most characters are Latin, every second byte is NUL and hardly any other is."""
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) * 4 > len(data) and min(even, odd) * 50 < len(data):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_damaged_utf8(data: bytes) -> bool:
    """Windows-1252 text hardly ever forms a UTF-8 sequence by chance, so a few of them decide."""
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    if sound:
        return sound >= damaged
    # With nothing else to go by, only the start of an accent, a dash or quote, or an emoji counts.
    return damaged == 1 and _CUT_CHARACTER.search(data) is not None


def _is_binary(text: str) -> bool:
    """One stray control character does not cost a note its page; random bytes have one in ten."""
    data = text.encode()
    controls = len(data) - len(data.translate(None, _CONTROLS))
    return controls > 1 and controls * 50 > len(text)
