"""What is private stays so where two rules meet, or where it is spelt in a less usual way."""

import io
import re
import uuid

import pytest
from PIL import Image
from support.site import write, write_memory
from support.views import by_file, view_of

from mkdocs_agent_memory.core.settings import Policy
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.images import read_picture


def published(folder, text, others=None):
    write_memory(folder, {"a.md": text, **(others or {})})
    return by_file(view_of(folder / "projects"))["a.md"].body.text.value


def test_an_address_after_a_home_folder_and_a_session_that_overlap():
    text = f"See -home-{uuid.UUID(int=7)}.jsonl and ask ann@corp.io"
    assert Cleaner(Policy(), published=True).string(text).endswith("ask ‹masked›")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("noreply@10.1.2.3.nip.io", {"ip_addresses": True}),
        ("ann@10.1.2.3.nip.io", {"ip_addresses": True, "emails": False}),
        ("1.1.0.27@corp.io", {"emails": True}),
    ],
)
def test_an_option_masks_its_kind_within_another(text, options):
    assert Cleaner(Policy(**options), published=True).string(text) == "‹masked›"


@pytest.mark.parametrize("name", ["Große Pläne.md", "İş notları.md", "ﬁnal offer.md"])
def test_a_withheld_name_that_case_folding_respells(tmp_path, name):
    private = {name: "---\nprivate: true\n---\nText"}
    assert published(tmp_path, f"We keep {name} too.", private) == "We keep ‹withheld› too."


@pytest.mark.parametrize(
    "heading",
    [
        "## About the **user**",
        "## *About* `me`",
        "## About  the\xa0user",
        "##\tAbout the user",
        "## [About me](https://example.com)",
        "## About&nbsp;me",
        "- ## About me",
        "About me\n--",
        "About me\n=",
        "> About me\n> ---",
    ],
)
def test_a_heading_about_the_user_however_it_is_written(tmp_path, heading):
    assert published(tmp_path, f"One\n\n{heading}\n\nzq\n\n# Two").split() == ["One", "#", "Two"]


@pytest.mark.parametrize("start", ["Adobe Photoshop, ", "ICC_PROFILE\0"])
def test_a_comment_in_a_jpeg_that_starts_as_its_colours_do(tmp_path, start):
    Image.new("CMYK", (8, 8), (9, 80, 200, 0)).save(
        path := tmp_path / "a.jpg", comment=f"{start}zqAnn"
    )
    picture = read_picture(path)
    assert b"zqAnn" not in picture
    assert Image.open(io.BytesIO(picture)).info["adobe"]


@pytest.mark.parametrize("name", ["10.1.2.4", "ann@corp.io"])
def test_an_option_masks_its_kind_in_the_url_of_a_project(tmp_path, name):
    write(tmp_path, {f"{name}/memory/a.md": "Text"})
    (key,) = view_of(tmp_path, emails=True, ip_addresses=True).files
    assert re.fullmatch(r"masked-\w+/a", key)
