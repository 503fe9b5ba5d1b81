"""`agent-memory audit` writes into no source, wherever the options put its files."""

import shutil

from support.agent import Agent, Reviewed
from support.site import SHOP, command, configure, write_memory


def test_screening_refuses_a_reviews_folder_in_a_source(tmp_path, home):
    write_memory(home / ".claude", {"a.md": "Text."})
    clone, agent = tmp_path / "clone", Agent(tmp_path / "agent", {"sensitive": []})
    command("init", "clone", "--ci=github", cwd=tmp_path)
    command("collect", "team", "--author=Ann", "--all-projects", cwd=clone)
    shutil.rmtree(home / ".claude")
    inside = next((clone / "team").rglob("a.md")).with_name("reviews")
    configure(clone, sources=["team"], audit="audit.txt", reviews=str(inside))
    assert "lies in the source" in command("audit", agent.flag, cwd=clone, status=2).stderr
    assert not inside.exists() and not agent.calls


def test_an_audit_file_in_a_source_is_read_and_never_written(tmp_path):
    site = Reviewed(tmp_path, {"a.md": "Text."}, audit=f"projects/{SHOP}/memory/audit.txt")
    site.run("audit", status=1)
    assert "lies in the source" in site.run("audit", "--revoke=shop", status=2).stderr
    assert [path.name for path in site.memory.iterdir()] == ["a.md"]
