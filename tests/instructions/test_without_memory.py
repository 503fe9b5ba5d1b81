"""A repository that keeps no memory of its own."""

from support.site import build, commit, note, write, write_memory

from mkdocs_agent_memory.sources.slugs import claude_slug


def test_it_is_a_project_if_it_has_instructions_to_publish(tmp_path):
    commit(write(tmp_path / "bare", {"AGENTS.md": "Bare words."}))
    write(tmp_path / "hush", {"AGENTS.md": note(private="true"), "CLAUDE.local.md": "Mine."})
    write(tmp_path / "own", {"AGENTS.md": "Shared.", ".claude/memory/user_me.md": "Mine."})
    joined = write(tmp_path / "joined", {"CLAUDE.md": "Joined words."})
    write_memory(tmp_path, {"fact.md": note()}, claude_slug(str(joined)))
    site = build(tmp_path, sources=["bare", "hush", "own", "joined", "projects"], mount="")

    projects = {project["name"]: project["url"] for project in site.catalog["projects"]}
    assert list(projects) == ["bare", "joined", "own"]
    assert site.entry("fact.md")["url"] == projects["joined"] + "fact/"
    assert site.page(projects["joined"]).find("a", string="CLAUDE.md")
    facts = site.page(projects["bare"]).select_one(".am-facts").text
    assert "Instructions only" in facts and "4 Mar 2026" in facts
    assert site.holding("Bare words.") and not site.holding("Mine.")
    assert site.dead_links() == []
