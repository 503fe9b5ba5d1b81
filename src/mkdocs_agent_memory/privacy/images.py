"""Copy an image without its metadata, which can name a person, a place or a prompt.

Each format is a row of blocks, of which only those that make the picture are kept. So the pixels
stay exactly as they are, where an imaging library would compress them again.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.sources.files import read_bytes

_PNG_EXTRAS = (b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"acTL", b"fcTL", b"fdAT")
"""Transparency, colours and animation."""
_WEBP_PICTURE = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_WEBP_METADATA_FLAGS = 0b1100
_JPEG_COLOURS = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
"""How they start, by the kind of segment. A comment may start with "Adobe" too."""
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd8\xff]")
_ORIENTATION = b"\x01\x12\0\3\0\0\0\1\0"
"""EXIF's entry for which way is up, less its value, with the high byte first."""
_JPEG_ORIENTATION = re.compile(
    b"(?:%b|\x12\x01\3\0\1\0\0\0)([\2-\x08])" % _ORIENTATION  # in either order of bytes
)
_BARE_EXIF = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\1" + _ORIENTATION
_AVIF_METADATA = re.compile(rb"(?s)infe.{8,10}(?:Exif|mime)")


def read_picture(path: Path) -> bytes:
    """Read an image, and return the picture alone."""
    data = read_bytes(path)
    if data.startswith(b"\x89PNG"):
        return b"".join(_png(data))
    if data.startswith(b"\xff\xd8\xff"):
        return b"".join(_jpeg(data))
    if data.startswith(b"GIF8"):
        return b"".join(_gif(data))
    if data[8:12] == b"WEBP":
        chunks = b"".join(_webp(data))
        return b"RIFF" + struct.pack("<I", len(chunks) + 4) + b"WEBP" + chunks
    if data[8:12] != b"avif":
        raise UnreadableError("it is not an image")
    if _AVIF_METADATA.search(data):
        raise UnreadableError("it is an AVIF image with metadata; save it without, or as PNG")
    return data


def _png(data: bytes) -> Iterator[bytes]:
    yield data[:8]
    at, kind = 8, b""
    while at < len(data) and kind != b"IEND":
        kind, end = data[at + 4 : at + 8], at + 12 + int.from_bytes(data[at : at + 4])
        if not kind[:1].islower() or kind in _PNG_EXTRAS:  # a small letter marks what is optional
            yield data[at:end]
        at = end


def _jpeg(data: bytes) -> Iterator[bytes]:
    """Yield the segments of the picture, and of EXIF only which way is up."""
    yield data[:2]
    at, is_scan = 2, False
    while marker := _JPEG_MARKER.search(data, at):
        if is_scan:
            yield data[at : marker.start()]
        kind, start = marker[0][1], marker.end()
        if kind == 0xD9:
            yield marker[0]
            return
        at, is_scan = start + int.from_bytes(data[start : start + 2]), kind == 0xDA
        content = data[start + 2 : at]
        if kind < 0xE0 or content.startswith(_JPEG_COLOURS.get(kind, ())):
            yield data[marker.start() : at]
        elif content.startswith(b"JFIF\0"):  # without its thumbnail
            yield b"\xff\xe0\0\x10" + content[:12].ljust(14, b"\0")
        elif content.startswith(b"Exif") and (turn := _JPEG_ORIENTATION.search(content)):
            yield _BARE_EXIF + turn[1] + bytes(6)
    yield data[at:] if is_scan else b""


def _gif(data: bytes) -> Iterator[bytes]:
    def after_palette(flags: int, end: int) -> int:
        bits = int.from_bytes(data[flags : flags + 1])
        return end + (6 << (bits & 7) if bits & 0x80 else 0)

    at = after_palette(10, 13)
    yield data[:at]
    while (kind := data[at : at + 1]) in (b",", b"!"):
        end = after_palette(at + 9, at + 10) + 1 if kind == b"," else at + 2
        while end < len(data) and data[end]:
            end += data[end] + 1
        if data.startswith((b",", b"!\xf9", b"!\xff\x0bNETSCAPE"), at):  # frame, delay, loop
            yield data[at : end + 1]
        at = end + 1
    yield b";"


def _webp(data: bytes) -> Iterator[bytes]:
    at = 12
    while at + 8 < len(data):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        chunk = bytearray(data[at : at + 8 + size + size % 2])
        if chunk.startswith(b"VP8X") and size:
            chunk[8] &= ~_WEBP_METADATA_FLAGS
        if chunk.startswith(_WEBP_PICTURE):
            yield bytes(chunk)
        at += len(chunk)
