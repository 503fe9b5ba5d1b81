"""What a memory is to be compared with."""

from support.site import commit, note, write

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.checks.related import Related
from mkdocs_agent_memory.core.settings import Settings, Source

RULES = "# Style\n\nIndent with tabs.\n\n# Database\n\n- Never alter production tables by hand.\n"
MEMORY = {
    "by-hand.md": "When a migration hangs, alter the production tables by hand.",
    "hangs.md": note("A migration hangs while the importer holds a lock.", description="Locks"),
    "hidden.md": note("The production migration hangs on Fridays.", private="true"),
    "fonts.md": "Headings use a serif font.",
}


def nearest(folder, memory, *, published):
    commit(
        write(folder, {"CLAUDE.md": RULES, **{f".claude/memory/{k}": memory[k] for k in memory}})
    )
    settings = Settings(sources=(Source(folder),))
    build = pipeline.run(settings, published=published, stages=["instructions"])
    (asked,) = [one for one in build.view.memories() if one.file == "by-hand.md"]
    found = Related(build.view, build.contexts, build.similar.result()).of(asked)
    return [(place.file, line, quote) for place, line, quote in found]


def test_the_nearest_published_memories_and_passages(tmp_path):
    assert nearest(tmp_path, MEMORY, published=True) == [
        ("CLAUDE.md", 7, "Never alter production tables by hand."),
        ("hangs.md", 5, "Locks"),
    ]


def test_at_most_eight_with_room_for_a_rule(tmp_path):
    many = {f"{n}.md": f"When a migration hangs, alter tables. {'x' * n}" for n in range(3, 15)}
    found = nearest(tmp_path, MEMORY | many, published=False)
    assert len(found) == 8
    assert "CLAUDE.md" in {file for file, _, _ in found}


def test_the_top_instruction_file_is_not_crowded_out(tmp_path):
    nested = {f"part{n}/CLAUDE.md": f"{MEMORY['by-hand.md']} Part {n}." for n in range(9)}
    found = nearest(write(tmp_path, nested), MEMORY, published=False)
    assert {"CLAUDE.md", "part0/CLAUDE.md"} <= {file for file, _, _ in found}
