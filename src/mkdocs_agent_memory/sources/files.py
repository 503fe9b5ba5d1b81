"""Read one file safely, whatever it turns out to be and however it is encoded."""

import errno
import logging
import os
import re
import stat
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from mkdocs_agent_memory.core.messages import UnreadableError

MAX_BYTES = 5 * 1024 * 1024

_TOO_LARGE = f"it is larger than {MAX_BYTES // 1024**2} MB"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
"""Random bytes have one in ten. White space and the escape of pasted terminal output are text."""
_DISUSED = ("macroman", "maclatin2", "maciceland", "cp437", "cp850", "cp852", "cp862", "cp1006")
"""No editor saves in these any more, and short Windows-1252 texts are taken for them."""
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # its warning names no file


class Decoded(NamedTuple):
    text: str
    assumed_encoding: str | None
    """None for sound Unicode, which needs no guess."""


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
    return decode(read_bytes(path), allow_empty=allow_empty).text


def decode(data: bytes, *, allow_empty: bool = True) -> Decoded:
    """Turn a file's bytes into normalised text. Raises UnreadableError if they are not text."""
    read = UnicodeDammit(data, user_encodings=["utf-8"], exclude_encodings=_DISUSED)
    text = read.unicode_markup or ""
    if (controls := len(_CONTROL.findall(text))) > 1 and controls * 50 > len(text):
        raise UnreadableError("it is a binary file, or UTF-16 without a byte order mark")
    text = normalised(text).removesuffix("\x1a")  # from `copy a+b`
    if not allow_empty and (not text or text.isspace()):
        raise UnreadableError("it is empty")
    is_known = read.original_encoding in ("utf-8", read.detector.sniffed_encoding)
    is_sure = not text or (is_known and not read.contains_replacement_characters)
    return Decoded(text, None if is_sure else read.original_encoding)


def normalised(text: str) -> str:
    """Make every line end `\\n`, and drop a byte order mark and any NUL."""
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
