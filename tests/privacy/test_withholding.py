import pytest
from support.site import build, note, write, write_memory
from support.views import by_file, view_of

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Settings, Source

UUID = "1f0c9a52-7b1e-4c3d-9a60-5e2f8d4b7c11"


def published(tmp_path, files, **policy):
    write_memory(tmp_path, files)
    return by_file(view_of(tmp_path / "projects", **policy))


@pytest.mark.parametrize(
    ("block", "shown"),
    [
        ("private: true", False),
        ("metadata:\n  private: true", False),
        ('private: "true"', False),
        ("Private: Yes # mine", False),
        ("private: maybe", False),
        ("private:", False),
        ("private: false\nmetadata:\n  private: true", False),
        ('private: "false"', True),
        ("publish: false", False),
        ("metadata:\n  publish: later", False),
        ("publish: true", True),
        ("draft: true", False),
        ("metadata:\n  Draft: yes", False),
        ("draft: false", True),
        ("published: false # not yet", False),
        ("published: 2026-01-05", True),
        ("dg-publish: false", False),
        ("share: no", False),
        ("visibility: Private", False),
        ("visibility: team", True),
        ("type: User", False),
        ("type: project\nmetadata:\n  type: user", False),
        ("type: [feedback, user]", False),
        ("type: user\npublish: true", False),
        ("type: user-story", True),
        ("name: a\n<!-- private -->\nowner: Jo\n<!-- /private -->", False),
        ("name: a\n# <!-- private -->\nowner: Jo\n# <!-- /private -->", False),
        ("notes:\n  - <!-- private -->\n  - Jo\n  - <!-- /private -->", False),
        ("description: Open <!-- private -->", False),
        ("description: Open <!-- private -->Jo<!-- /private -->", True),
        ("description: >\n  Open <!-- private -->\n  Jo\n  <!-- /private -->", True),
        ("description: a <private> key", True),
        ("description: private keys are rotated", True),
    ],
)
def test_flags(tmp_path, block, shown):
    assert ("a.md" in published(tmp_path, {"a.md": f"---\n{block}\n---\nText."})) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<!-- saved by a hook -->\n---\nmetadata:\n    type: user\n---", False),
        ("<!-- saved by a hook -->\n---\nmetadata:\n\tprivate: true\n---", False),
        ("# Title\n\nprivate: maybe", False),
        ("# Title\n\npublish: later", False),
        ("# Title\n\nprivate: false", True),
        ("# Title\n\nPublish: weekly", True),
    ],
)
def test_flags_below_the_top(tmp_path, text, shown):
    assert ("a.md" in published(tmp_path, {"a.md": f"{text}\n\nText."})) == shown


def test_a_link_whose_target_was_masked_may_be_to_a_withheld_file(tmp_path):
    files = {
        "a.md": note("password: walrus4711\n\n[Label](walrus4711.md)"),
        "walrus4711.md": note(type="user"),
    }
    assert "Label" not in published(tmp_path, files | {"b.md": note()})["a.md"].body.text.value


def test_a_tag_loses_only_its_leading_hash(tmp_path):
    files = {"a.md": note(tags='["#C#", C]')}
    assert published(tmp_path, files)["a.md"].tags == ("c#", "c")


def test_privacy_fails_closed(tmp_path):
    files = {
        "user_profile.md": note(),
        "user_service.md": note(type="project"),
        "unclosed.md": "---\nname: x\nprivate: true\n\nText.",
        "CLAUDE.local.md": note(),
        "MEMORY.md": note("- [A title from the index](user_service.md)", private="true"),
    }
    found = published(tmp_path, files)
    assert {file: memory.title for file, memory in found.items()} == {"user_service.md": "Service"}


@pytest.mark.parametrize(
    ("file", "shown"),
    [
        ("user-role.md", False),
        ("User Profile.md", False),
        ("user/role.md", False),
        ("system/human.md", False),
        ("system/human/prefs.md", False),
        ("users-table.md", True),
        ("human-review.md", True),
    ],
)
def test_a_name_can_say_that_an_untyped_file_is_about_the_user(tmp_path, file, shown):
    assert (file in published(tmp_path, {file: note(description="About")})) == shown


def test_a_link_to_a_withheld_file_does_not_publish_it(tmp_path):
    (write_memory(tmp_path, {"user_me.md": note()}) / "alias.md").symlink_to("user_me.md")
    assert set(published(tmp_path, {"a.md": note()})) == {"a.md"}


def test_a_project_with_only_withheld_memories_is_absent(tmp_path):
    write_memory(tmp_path, {"MEMORY.md": "Some prose.", "me.md": note(type="user")})
    assert view_of(tmp_path / "projects").projects == {}


FILES = {
    "a.md": note(type="feedback"),
    "sub/B.md": note(),
    "opted.md": note(publish="true"),
    "me.md": note(type="user"),
}


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ({"exclude": ("shop/a.md",)}, {"sub/B.md", "opted.md"}),
        ({"exclude": ("shop/a",)}, {"sub/B.md", "opted.md"}),
        ({"exclude": ("*", "!a.md")}, {"a.md"}),
        ({"exclude": ("*/sub/b*",)}, {"a.md", "opted.md"}),
        ({"exclude": ("-home-dev-shop",)}, set()),
        ({"include": ("shop/sub/**", "shop/me.md")}, {"sub/B.md"}),
        ({"include": ("shop/*",), "exclude": ("opted.md",)}, {"a.md", "sub/B.md"}),
        ({"opt_in": True}, {"opted.md"}),
        ({"opt_in": True, "include": ("a.md",)}, {"a.md", "opted.md"}),
        ({"withhold_types": ("feedback",)}, {"sub/B.md", "opted.md", "me.md"}),
    ],
)
def test_options(tmp_path, policy, expected):
    assert set(published(tmp_path, FILES, **policy)) == expected


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a <!-- private -->x<!-- /private --> b", "a  b"),
        ("a\n<!--PRIVATE-->\nx", "a"),
        ("<!-- private -->x<!-- private -->x<!-- /private -->x<!-- /private -->b", "b"),
        ("x <!-- privat --> x <!-- /private -->b", "b"),
        ("- a\n<!-- private -->\n- x\n<!-- /private -->\n- b", "- a\n- b"),
        ("```\n<!-- private -->x<!-- /private -->\n```", "```\n```"),
        ("a<!-- PRIVATE START -->x<!-- PRIVATE END -->b", "ab"),
        ("a<!-- private note -->x<!-- /private note -->b", "ab"),
        ("a<!-- private -->x<!-- private note -->x<!-- /private -->x", "a"),
        ("a<!-- private note -->x<!-- private -->x<!-- /private -->b", "ab"),
        ("a<private>x</private>b <private> c", "ab <private> c"),
        ("a<!-- private keys rotate -->b", "ab"),
        ("a\n\n<private>\nx\n\nx", "a"),
        ("a\n<private>x", "a"),
        ("a %%x: 20% x%% b\n\n%%\nx\n%%\nc", "a  b\n\nc"),
        ("a\n%% x\n\nx", "a"),
        ('a\n\n[//]: # (x)\n[comment]: <> (x)\n[x x]: #\n[//]: # "x"', "a"),
        ("[top]: #top\n\n```\n[//]: # (b)\n```", "[top]: #top\n\n```\n[//]: # (b)\n```"),
        ("`%%a%%` 100%% sure\n\n```\n%% b %%\n```", "`%%a%%` 100%% sure\n\n```\n%% b %%\n```"),
        ("unix:///home/jane/s /mnt/data/home/jane/t", "unix://~/s ~/t"),
        ("\\/Users\\/jane\\/t %2FUsers%2Fjane%2Ft", "~\\/t ~%2Ft"),
        (f"/tmp/p/{UUID}/scratchpad/a codex resume {UUID}", "/tmp/p//scratchpad/a codex resume"),
        ("example.com/code/session_" + "01Ab" * 6, "example.com/code/session_"),
        ("a <!-- x\nx --> b", "a  b"),
        ("a\n<!-- x\n\nx", "a"),
        ("`<!-- code -->` <!-- x -->", "`<!-- code -->`"),
        ("```html\n<!-- code -->\n```\n<!-- x -->", "```html\n<!-- code -->\n```"),
        ("a ` b <!-- x -->", "a ` b"),
        ("see /home/jane/notes.txt", "see ~/notes.txt"),
        ("[[me|x]], [x](me.md), `me.md`", "‹withheld›, ‹withheld›, ‹withheld›"),
        ("[x][r]\n\n[r]: me.md", "‹withheld›"),
        ("[x](/home/jane/.claude/projects/-home-dev-shop/memory/me.md)", "‹withheld›"),
        ("```\n[x](./me.md)\n```", "```\n‹withheld›\n```"),
        ('<a href="me.md">x</a>.', "‹withheld›."),
        ("~/.claude/projects/-home-jane-x/memory/x.md", "~/.claude/projects/‹withheld›"),
        ("[[not-written]] [x](user_gone.md)", "[[not-written]] ‹withheld›"),
    ],
)
def test_what_is_left_of_a_text(tmp_path, text, left):
    found = published(tmp_path, {"a.md": text, "me.md": note(type="user")})
    assert found["a.md"].body.text.value.strip() == left


@pytest.mark.parametrize(
    "entry",
    [
        "- [X](my_role.md) — x",
        "- **[X](./my_role.md)**: x\n  x wrapped\n  - x nested",
        "- [[my-role]] x",
        "- `my_role.md` x",
        "- my_role: x",
        "- **X** — x\n  - [details](my_role.md)",
        "\n### X\n\nx summary.\n\n[Read more](my_role.md)\n\n## Rest",
        "\nX\n---\n\n- [X](my_role.md) — x x x x",
        "- **layoffs** — x",
        "- [X](my_role.md) and [B](b.md) — x",
        "\n[X](my_role.md) — x\n",
        "\n## X\n\n- [X](my_role.md)\n\n## Rest",
        "\n## [X](my_role.md)\n\nx prose\n\n## Rest",
        "\nx wrapped prose\nwith [x](my_role.md) in it\nx.\n",
        "\n| a | b |\n| - | - |\n| [X](my_role.md) | x |\n",
    ],
)
def test_an_index_loses_the_whole_entry(tmp_path, entry):
    index = f"- [First](a.md) — one\n{entry}\n\n## End\n\n- [Last](b.md) — two\n"
    files = {"MEMORY.md": index, "a.md": note(), "b.md": note(), "my_role.md": note(type="user")}
    found = published(tmp_path, {**files, "layoffs.md": note(private="true")})
    text = found["MEMORY.md"].body.text
    assert "x" not in text.value.lower()
    assert "withheld" not in text.value
    lines = index.split("\n")
    kept = list(zip(text.value.split("\n"), text.lines, strict=True))
    assert all(line == lines[number - 1] for line, number in kept)
    assert {lines[0], lines[-2]} <= {line for line, _ in kept}


def test_the_local_view_marks_instead(tmp_path):
    body = "/home/jane/x <!-- private -->mine<!-- /private -->"
    write_memory(tmp_path, {"me.md": note(body, type="user")})
    (memory,) = view_of(tmp_path / "projects", published=False).memories()
    assert (memory.withheld, memory.passages) == ("type: user", 1)
    assert memory.body.text.value.strip() == body


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<!-- lint-disable -->\n---\ntype: user\n---\nText.", False),
        ("# Title\n\n---\nmetadata:\n  type: user\n---\nText.", False),
        ("name: a\nprivate: true\n---\nText.", False),
        ("---\nname: a\n---\n---\npublish: no\n---\nText.", False),
        ("Set this:\n\n```yaml\nprivate: true\n```", True),
        ("private: keys are rotated\ntype: project\nprivate: false", True),
    ],
)
def test_a_misplaced_block_still_withholds(tmp_path, text, shown):
    assert ("a.md" in published(tmp_path, {"a.md": text})) == shown


def test_a_secret_is_masked_wherever_the_project_repeats_it(tmp_path):
    secret = "Tr" + "0ub4dor" + "x9"
    files = {
        "user_login.md": note(f"The password is {secret}"),
        "a.md": note(f"Try {secret}.", name=f"Use {secret}", description=secret, hint=secret),
        "MEMORY.md": f"- [A](a.md) — {secret}",
    }
    found = published(tmp_path, files)
    assert len(found) == 2
    assert secret not in repr(found)


def test_an_entry_in_a_private_passage_counts_but_gives_no_title(tmp_path):
    index = "Prose.\n\n<!-- private -->\n- [Hidden words](a.md)\n<!-- /private -->"
    memory = published(tmp_path, {"MEMORY.md": index, "a.md": note()})["a.md"]
    assert (memory.title, memory.unindexed) == ("A", False)


def test_other_rules_beside_a_withheld_entry_stay(tmp_path):
    index = "## Rules\n\n- Rebase.\n- [[me]]\n"
    found = published(tmp_path, {"MEMORY.md": index, "a.md": note(), "me.md": note(type="user")})
    assert found["MEMORY.md"].body.text.value == "## Rules\n\n- Rebase.\n"


def test_an_unclosed_passage_is_named_in_the_log(tmp_path):
    closed = "<!-- private -->x<!-- /private -->\n"
    write_memory(tmp_path, {"a.md": "One.\n\n`<!-- private -->` two.", "b.md": closed})
    lines = [line for line in build(tmp_path).log.splitlines() if "never closed" in line]
    assert [line.split()[3] for line in lines] == ["shop/a.md:3:"]


@pytest.mark.parametrize(
    "head", ["+++\ndraft = true\n+++", '+++\ntype = "user"\n+++', "---\nprivate：true\n---"]
)
def test_a_flag_with_another_sign_withholds(tmp_path, head):
    assert set(published(tmp_path, {"a.md": f"{head}\nx", "b.md": "type = 3"})) == {"b.md"}


def test_a_path_in_the_frontmatter_is_withheld_without_its_ending_too(tmp_path):
    files = {"a.md": note(related="[health/me, src/me]"), "health/me.md": note(type="user")}
    assert published(tmp_path, files)["a.md"].extra["related"] == ["‹withheld›", "src/me"]


def test_a_masked_link_is_not_taken_for_one_to_the_published_file_of_that_name(tmp_path):
    files = {"at 10.0.0.1.md": note(), "at 10.0.0.2.md": note(private="true")}
    shown = published(tmp_path, {"a.md": "[zq](<at 10.0.0.2.md>)", **files})
    assert shown["a.md"].body.text.value == "‹withheld›"


def test_a_wiki_link_that_is_masked_in_part_may_be_to_a_withheld_file(tmp_path):
    files = {"a.md": "[[at 10.0.0.2|zq]]", "b.md": note(name="at 10.0.0.2", private="true")}
    files |= {"c.md": "[[host-10.0.0.2/zq]]"}
    assert {one.body.text.value for one in published(tmp_path, files).values()} == {"‹withheld›"}


def test_a_wiki_link_to_another_projects_withheld_file_goes_whatever_its_label(tmp_path):
    write_memory(tmp_path, {"role.md": note(private="true")}, "-home-dev-blog")
    shown = published(tmp_path, {"a.md": "[[role|zq [a] b]] [[role|zq\nb]]"})
    assert shown["a.md"].body.text.value == "‹withheld› ‹withheld›"


def test_a_link_to_withheld_instructions_leaves_one_fingerprint_in_both_views(tmp_path):
    files = {"AGENTS.md": note(private="true"), ".claude/memory/a.md": "See [zq](../../AGENTS.md)."}
    settings = Settings((Source(write(tmp_path / "shop", files)),))
    built, local = (pipeline.run(settings, published=one) for one in (True, False))
    texts = [one.view.files["shop/a"].body.text.value for one in (built, local)]
    assert texts == ["See ‹withheld›.", "See [zq](../../AGENTS.md)."]
    assert len({one.published.fingerprint(one.view.files["shop/a"]) for one in (built, local)}) == 1
