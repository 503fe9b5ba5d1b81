import io

from PIL import Image
from support.site import write
from support.views import view_of


def test_an_image_among_an_agents_working_files_is_not_published(tmp_path):
    Image.new("RGB", (2, 2)).save(png := io.BytesIO(), "png")
    images = dict.fromkeys(["chart.png", "rollout_summaries/screen.png"], png.getvalue())
    text = "![Chart](chart.png) ![Screen](rollout_summaries/screen.png)"
    folder = write(tmp_path / ".codex/memories", {"MEMORY.md": text, **images})
    assert [picture.path.name for picture in view_of(folder).images.values()] == ["chart.png"]
