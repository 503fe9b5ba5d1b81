import codecs
import os
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.sources.files import MAX_BYTES, decode, read_bytes, read_text

NOTE = "---\nname: café\n---\n“Déjà vu” costs 5 €.\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "note.md"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF8 * 2, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
def test_every_encoding_gives_the_same_text(path, mark, encoding, newline):
    data = mark + NOTE.replace("\n", newline).encode(encoding)
    path.write_bytes(data)
    assert read_text(path) == NOTE
    assert read_bytes(path) == data


@pytest.mark.parametrize(
    ("text", "encoding", "assumed"),
    [
        ("Don’t deploy on Friday — the café is closed. Größe prüfen.", "cp1252", "windows-1252"),
        ("Развёртывание идёт только по вторникам.", "cp1251", "windows-1251"),
        ("デプロイは火曜日だけです。①", "cp932", "cp932"),
        ("部署只在星期二进行。", "gbk", "gb18030"),
        ("배포는 화요일에만 합니다.", "cp949", "cp949"),
        ("部署只在星期二进行。", "utf-8", None),
        ("Plain, with +Jjo- and ~{<:Ky~}.", "ascii", None),
    ],
)
def test_an_encoding_that_is_not_unicode_is_read_and_named(text, encoding, assumed):
    assert decode(text.encode(encoding)) == (text, assumed)


@pytest.mark.parametrize(
    "data",
    ["设计文档".encode()[:-1], codecs.BOM_UTF8 + b"caf\xe9"],
)
def test_damaged_unicode_counts_as_a_guess(data):
    assert decode(data).assumed_encoding


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"one\0 stray", "one stray"),
        (b"\x1b[31mred\x1b[0m", "\x1b[31mred\x1b[0m"),
        (b"BM25 ranks the hits.", "BM25 ranks the hits."),
        (b"ID3 tags are kept.", "ID3 tags are kept."),
        ("\x1b[31m✗ red\x1b[0m".encode(), "\x1b[31m✗ red\x1b[0m"),
    ],
)
def test_damage_stays_local(path, data, text):
    path.write_bytes(data)
    assert read_text(path) == text


@pytest.mark.parametrize("read", [read_bytes, read_text])
@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (Path.mkdir, "it is a folder"),
        (lambda path: path.symlink_to("gone.md"), "it is a broken symlink"),
        (lambda path: path.symlink_to(path.name), "it is a symlink that loops"),
        (os.mkfifo, "it is a pipe, socket or device"),
        (lambda path: None, "it no longer exists"),
        (lambda path: path.write_bytes(b"x" * (MAX_BYTES + 1)), "it is larger than 5 MB"),
    ],
)
def test_what_is_not_a_small_file_is_refused(path, read, make, reason):
    make(path)
    with pytest.raises(UnreadableError, match=f"^{reason}$"):
        read(path)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read everything")
def test_no_permission(path):
    path.touch(mode=0)
    with pytest.raises(UnreadableError, match="no permission"):
        read_bytes(path)


def test_a_file_at_the_limit_is_read_through_a_symlink(path):
    path.with_name("real").write_bytes(b"x" * MAX_BYTES)
    path.symlink_to("real")
    assert len(read_text(path)) == MAX_BYTES


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\0" * 100, random.Random(1).randbytes(4000)]
)
def test_binary(path, data):
    path.write_bytes(data)
    with pytest.raises(UnreadableError, match="binary"):
        read_text(path, allow_empty=True)


@pytest.mark.parametrize(("data", "text"), [(b"", ""), (b" \r\n", " \n"), (codecs.BOM_UTF8, "")])
def test_empty(path, data, text):
    path.write_bytes(data)
    assert read_text(path, allow_empty=True) == text
    with pytest.raises(UnreadableError, match="it is empty"):
        read_text(path)


@given(st.sampled_from([b"", codecs.BOM_UTF16_LE, codecs.BOM_UTF32_BE]), st.binary())
def test_any_bytes_give_clean_text_or_a_reason(tmp_path_factory, mark, data):
    path = tmp_path_factory.getbasetemp() / "any-bytes.md"
    path.write_bytes(mark + data)
    try:
        text = read_text(path)
    except UnreadableError as error:
        assert str(error) in (
            "it is empty",
            "it is a binary file, or UTF-16 without a byte order mark",
        )
    else:
        assert not {0, 13} & set(text.encode())
