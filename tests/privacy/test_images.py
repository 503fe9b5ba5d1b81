"""An image goes out as its picture alone."""

import io

import pytest
from PIL import Image, ImageOps, ImageSequence
from PIL.PngImagePlugin import PngInfo
from support.site import build, command, holding, write_memory

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.settings import Policy, Settings, Source
from mkdocs_agent_memory.privacy.images import read_picture

MARK = "zqhidden"


def saved(kind, endian="<", **options):
    exif = Image.Exif()
    exif.endian = endian
    exif[0x013B], exif[0x0112] = MARK, 6 if kind == "jpeg" else 1
    text = PngInfo()
    text.add_text("prompt", MARK), text.add_itxt("by", MARK), text.add_text("z", MARK, zip=True)
    picture = Image.effect_mandelbrot((48, 32), (-2, -1, 1, 1), 50).convert("RGB")
    if options.pop("animated", False):
        options |= {"save_all": True, "append_images": [ImageOps.invert(picture)], "duration": 70}
    hidden = {"exif": exif, "pnginfo": text, "comment": MARK, "xmp": MARK.encode()}
    picture.save(out := io.BytesIO(), kind, **hidden, **options)
    return out.getvalue()


def frames(data):
    image = Image.open(io.BytesIO(data))
    upright = map(ImageOps.exif_transpose, ImageSequence.Iterator(image))
    return [(one.size, one.convert("RGBA").tobytes(), one.info.get("duration")) for one in upright]


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((kind, {}) for kind in ("png", "jpeg", "gif", "webp")),
        *((kind, {"animated": True}) for kind in ("png", "gif", "webp")),
        ("jpeg", {"progressive": True, "endian": ">"}),
        ("jpeg", {"restart_marker_rows": 1}),
    ],
)
def test_the_pixels_stay_and_nothing_else(tmp_path, kind, options):
    data = saved(kind, **options)
    assert MARK.encode() in data
    (path := tmp_path / "image").write_bytes(data + MARK.encode() * 3)
    picture = read_picture(path)
    assert MARK.encode() not in picture and b"zTXt" not in picture
    assert frames(picture) == frames(data)
    path.write_bytes(picture)
    assert read_picture(path) == picture
    for size in range(12, len(data), 37):
        path.write_bytes(data[:size])
        assert MARK.encode() not in read_picture(path)


def test_avif_is_copied_only_without_metadata(tmp_path):
    Image.new("RGB", (8, 8)).save(path := tmp_path / "a.avif")
    assert read_picture(path) == path.read_bytes()
    path.write_bytes(saved("avif"))
    with pytest.raises(UnreadableError, match="with metadata"):
        read_picture(path)


def test_in_every_output(tmp_path):
    images = {"a.png": saved("png"), "b.jpg": saved("jpeg")}
    write_memory(tmp_path, {"a.md": "![](a.png) ![](b.jpg)", **images})
    build(tmp_path)
    command("export", "--format", "markdown", "--out", "tree", cwd=tmp_path)
    command("collect", "team", "--author", "Ann", "--all-projects", cwd=tmp_path)
    for name in ("site", "tree", "team"):
        assert frames(next((tmp_path / name).rglob("b.jpg")).read_bytes()) == frames(
            images["b.jpg"]
        )
        assert holding(tmp_path / name, MARK) == []


def test_an_image_is_withheld_by_its_path_like_any_file(tmp_path):
    text = "![zq](private/a.png) ![[a.png]] ![zq](private/broken.png) ![zq](b.png) ![](c.png)"
    images = dict.fromkeys(["private/a.png", "b.png", "c.png"], saved("png"))
    folder = write_memory(tmp_path, {"a.md": text, "private/broken.png": "No image.", **images})
    settings = Settings((Source(folder),), policy=Policy(exclude=("shop/b.png",)))
    built = pipeline.run(settings, published=True, stages=())
    assert list(built.view.images) == ["shop/c.png"]
    assert built.view.files["shop/a"].body.text.value == "‹withheld› " * 4 + "![](c.png)"
    assert not built.report.skipped and not built.report.notices

    (folder / "private/broken.png").write_bytes(saved("png"))
    local = pipeline.run(settings, published=False, stages=())
    assert len(local.view.images) == 4
    assert len({one.published.fingerprint(one.view.files["shop/a"]) for one in (built, local)}) == 1


def test_images_whose_paths_are_masked_alike_are_reported_and_never_mixed_up(tmp_path):
    files = {"a.md": "![](a.png)", "a.png": saved("png")}
    files = {f"10.0.0.{n}/{name}": data for n in (1, 2) for name, data in files.items()}
    settings = Settings((Source(write_memory(tmp_path, files)),))
    built = pipeline.run(settings, published=True, stages=())
    assert not built.view.images
    assert ["also another image's" in left.reason for left in built.report.skipped] == [True] * 2
    assert len(pipeline.run(settings, published=False, stages=()).view.images) == 2
