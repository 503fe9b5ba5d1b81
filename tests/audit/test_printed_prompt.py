"""`agent-memory audit --answer` counts as screened only what the printed prompt had."""

import pytest
from support.agent import Reviewed
from support.site import note, write


@pytest.mark.parametrize(
    "edited",
    [note("Bo earns zq91000."), note(name="Bo earns zq91000"), note(pay="zq91000")],
    ids=["body", "name", "other field"],
)
def test_a_file_that_changed_after_the_prompt_is_screened_again(tmp_path, edited):
    site = Reviewed(tmp_path, {"a.md": note(), "b.md": note("Run make.")}, audit="audit.txt")
    site.run("audit", "--format=prompt")
    write(site.memory, {"a.md": edited})
    site.answer("audit", sensitive=[], status=1)
    prompt = site.run("audit", "--format=prompt").stdout
    assert "zq91000" in prompt and "Run make." not in prompt
