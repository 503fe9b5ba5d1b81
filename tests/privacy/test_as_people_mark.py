"""What people do to keep something private, and the other ways in which it could get out."""

import json

import pytest
from support.checks import findings, places
from support.site import build, command, holding, note, write, write_memory
from support.views import by_file, view_of

PLAIN = "maple" + "2031"
"""A password that only its label gives away."""


def published(folder, files, **policy):
    write_memory(folder, files)
    return by_file(view_of(folder / "projects", **policy))


def text_of(folder, text, name="a.md", **others):
    return published(folder, {name: text, **others})[name].body.text.value


@pytest.mark.parametrize(
    ("opens", "closes"),
    [
        ("<!--\xa0private\xa0-->", "<!--\xa0/private\xa0-->"),
        ("<!— private —>", "<!— /private —>"),
        ("<!– Private –>", "<!-- end private →"),
        ("<!--\u200bprivate -->", "<! -- /private -- >"),
        ("<!- private ->", "<!- /private ->"),
        ("\\<!-- private --\\>", "\\<\\!\\-\\- /private \\-\\-\\>"),
        ("&lt;!-- private --&gt;", "&lt;!-- /private --&gt;"),
        ("＜！－－ private －－＞", "＜！－－ /private －－＞"),
        ('<private reason="pay">', "</ private>"),
        ("%% private %%", "%% /private %%"),
        ("[//]: # (private)", "[//]: # (/private)"),
        ("[private]", "[/private]"),
    ],
)
def test_a_marker_as_it_is_typed(tmp_path, opens, closes):
    assert text_of(tmp_path, f"One\n\n{opens}\nzq\n{closes}\n\nTwo").split() == ["One", "Two"]


def test_a_typed_comment_goes_and_a_placeholder_stays(tmp_path):
    kept = "<private key>\n\nA [private] repo"
    assert text_of(tmp_path, f"<!— zq —>{kept}") == kept


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "```markdown\n---\nname: f\ntype: user\n---\nText\n```"),
        ("a.md", "~~~\n---\ntags: [private]\n---\n~~~\nText"),
        ("a.md", "```yaml\nprivate: true\n```\nText"),
        ("a.md", "Here it is:\n\n```md\n---\ntype: user\n---\nText\n```"),
        ("a.md", "—\ntype:\xa0“user”\n—\nText"),
        ("a.md", "---\xa0\n\xa0private\xa0: true\n---\nText"),
        ("a.md", "---\nname: a\nprivate\xa0:\xa0true\n---\nText"),
        ("a.md", "---\nname: a\n\u200bprivate: true\n---\nText"),
        ("a.md", "#work #private\n\nText"),
        *(("a.md", note(type=kind)) for kind in ("personal", "Private", "user_profile")),
        *(("a.md", note(tags=tags)) for tags in ("[private]", "a, Personal", '"#private/pay"')),
        ("a.md", note(metadata="\n  tags:\n    - confidential")),
        ("a.md", note(scope="private")),
        ("a.md", note(tags="private health")),
        ("a.md", "**Tags:** #work #private\n\nText"),
        ("a.md", note(classification="confidential")),
        ("a.md", note(sensitive="true")),
        ("a.md", note(type="secret")),
        ("a.md", note(confidential="yes")),
        *((name, note(type="project")) for name in ("private/health.md", "a/Personal/b.md")),
        *((name, note(type="project")) for name in ("about_me.md", "About Me.md", "a.private.md")),
        *((name, "Text") for name in ("me.md", "personal-notes.md", "private_pay.md")),
    ],
)
def test_a_file_that_says_it_is_private(tmp_path, name, text):
    assert published(tmp_path, {name: text, "b.md": "B"}).keys() == {"b.md"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("private-registry.md", note(type="reference", tags="[private-api, personalisation]")),
        ("a.md", note("```\n---\ntype: user\n---\n```", type="reference")),
        ("a.md", "The format:\n\n```\n---\ntype: user\n---\n```\n\nUse it."),
        ("a.md", note("# Private endpoints", type="user-story")),
    ],
)
def test_a_file_that_only_speaks_of_it(tmp_path, name, text):
    assert name in published(tmp_path, {name: text})


def test_a_file_in_a_fence_reads_as_a_clean_one(tmp_path):
    text = f"```markdown\n{note('Text', description='About', type='project')}```\n"
    memory = published(tmp_path, {"a.md": text})["a.md"]
    assert (memory.description, memory.body.text.value.strip()) == ("About", "Text")
    assert (memory.body.text.lines[0], memory.problems[0].line) == (7, 1)


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        *(("MEMORY.md", h) for h in ("## About the user", "## User", "## 👤 User Profile (Ann)")),
        *(("MEMORY.md", h) for h in ("## 用户偏好", "About me\n--------", "**About the user:**")),
        ("memory_summary.md", "# User Profile"),
        ("MEMORY.md", "## User Role"),
    ],
)
def test_a_section_about_the_user(tmp_path, name, heading):
    text = f"One\n\n{heading}\n\nzq\n\n```\n# zq\n```\n\n# Tips\n\nTwo"
    assert text_of(tmp_path, text, name).split() == ["One", "#", "Tips", "Two"]
    local = by_file(view_of(tmp_path / "projects", published=False))[name]
    assert "zq" in local.body.text.value and local.passages == 1
    assert "zq" in by_file(view_of(tmp_path / "projects", withhold_types=()))[name].body.text.value


@pytest.mark.parametrize("heading", ["Private and public subnets", "User / Auth model"])
def test_a_heading_that_only_starts_like_one_stays(tmp_path, heading):
    assert "zq" in text_of(tmp_path, f"## {heading}\n\nzq", "MEMORY.md")


def test_a_withheld_section_is_named_with_its_line(tmp_path):
    write_memory(tmp_path, {"MEMORY.md": "One\n\n## About the user\n\nzq"})
    assert "shop/MEMORY.md:3: this section is withheld" in build(tmp_path).log


def test_a_section_about_a_feature_stays(tmp_path):
    assert "zq" in text_of(tmp_path, note("## User profile\n\nzq", type="project"))
    assert "zq" in text_of(tmp_path, "## User stories\n\nzq\n\n```\n## User\n```", "MEMORY.md")


@pytest.mark.parametrize(
    "source",
    [
        {"shop/memory/b.md": f"<!-- private -->\npassword: {PLAIN}\n<!-- /private -->"},
        {"shop/memory/b.md": f"Text <!-- password: {PLAIN} -->"},
        {"shop/memory/b.md": note(description=f"'<private>password: {PLAIN}</private>'")},
        {"shop/memory/MEMORY.md": f"## About the user\n\npassword: {PLAIN}"},
        {"blog/memory/b.md": f"password: {PLAIN}"},
        {"blog/memory/b.md": "".join(f"password: {PLAIN[:-1]}{n}\n" for n in range(900, 0, -1))},
        {"../repo/CLAUDE.local.md": f"password: {PLAIN}"},
        {"../repo/CLAUDE.md": f"password: {PLAIN}\n\nAgain {PLAIN}"},
    ],
)
def test_a_repeat_of_a_secret_from_anywhere(tmp_path, source):
    files = {"a.md": note(f"Use {PLAIN} now", description=PLAIN), f"on {PLAIN}.md": "Text"}
    write(tmp_path / "projects/shop/memory", files)
    write(tmp_path / "projects", source | {"../repo/AGENTS.md": f"Try {PLAIN}"})
    assert build(tmp_path, sources=["projects", "repo"]).holding(PLAIN) == []


@pytest.mark.parametrize(
    "name",
    [
        "{}.sync-conflict-20260301-120000-ABCDEFG.md",
        "{} (Ann's conflicted copy 2026-03-01).md",
        "{} (conflicted copy 2026-03-01 120000).md",
        "{}-DESKTOP-4F7K2LM.md",
        "{}-Anns-MacBook-Pro.md",
        "{} 2.md",
        "{} (Conflict Copy).md",
        "{} (conflict 2026-01-02 10.11.12).md",
        "{} (# Edit conflict 2026-01-01 ab12cdC #).md",
        "{}-conflicted-copy.md",
        "{} (1).md",
        "{} - Copy.md",
        "{}_BACKUP_4711.md",
    ],
)
def test_a_conflict_copy_is_not_read_and_is_named(tmp_path, name):
    copies = {name.format(stem): "zqcopy" for stem in ("client", "MEMORY")}
    own = {"Meeting.md": "A", "Meeting 2.md": "B", "merge-conflict.md": "C", "ui-copy.md": "D"}
    own |= {"build.md": "E", "build-PC.md": "F", "rebase.conflict.md": "G"}
    write_memory(tmp_path, {"client.md": "zq", "MEMORY.md": "Index", **own, **copies})
    site = build(tmp_path, exclude=["client.md"])
    assert (site.files(), site.holding("zqcopy")) == (own.keys(), [])
    assert all(f"shop/{copy}: it is a conflict copy" in site.log for copy in copies)


@pytest.mark.parametrize("name", ["client (1).md", "client-WORKPC.md", "client (old).md"])
def test_a_copy_of_an_excluded_file_that_is_gone(tmp_path, name):
    assert not published(tmp_path, {name: "zq"}, exclude=("client.md",))


@pytest.mark.parametrize("gone", ["file", "project"])
def test_a_private_memory_stays_withheld_once_it_is_deleted(tmp_path, gone):
    private = note("# The zqtitle talk", name="zqname", private="true")
    mentions = "See [[zqname]], [[The zqtitle talk]] and [[later]]."
    write_memory(tmp_path, {"a.md": mentions + " Or zqfile.md." * (gone == "file")})
    slug = "-home-dev-shop" if gone == "file" else "-home-dev-jobs"
    memory = write_memory(tmp_path, {"zqfile.md": private}, slug)
    for _ in range(2):
        site = build(tmp_path)
        command("collect", "team", "--author", "Ann", "--all-projects", cwd=tmp_path)
        assert site.holding("zqt") == site.holding("zqn") == site.holding("zqf") == []
        assert holding(tmp_path / "team", "zq") == [] and holding(tmp_path / "team", "[[later]]")
        (memory / "zqfile.md").unlink(missing_ok=True)
    write_memory(tmp_path, {"zqname.md": "Public now."})
    assert build(tmp_path).entry("a.md")["links"]


def test_a_damaged_record_of_what_was_withheld_stops_the_run(tmp_path, home):
    write_memory(tmp_path, {"me.md": "Me"})
    command("build", "projects", cwd=tmp_path)
    next(home.rglob("withheld.json")).write_text('{"version": 1, "files": 3}')
    assert "withheld.json is damaged" in command("build", "projects", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    "mention",
    [
        "[[Zq heading]]",
        "`[[zq label|x]]`",
        "[[zqoffer]]",
        "[zq](../../-home-dev-code-zqjobs/memory/zqoffer.md)",
        "[zq](../../-home-dev-code-zqjobs/memory/gone.md)",
        "`../../-home-dev-code-zqjobs/memory/zqoffer.md`",
        "..\\..\\-home-dev-code-zqjobs\\memory\\zqoffer.md",
        "~/.claude/projects/-home-dev-code-zqjobs/memory/",
    ],
)
def test_a_title_or_a_path_of_what_is_withheld(tmp_path, mention):
    write_memory(tmp_path, {"zqoffer.md": "Text"}, "-home-dev-code-zqjobs")
    files = {
        "a.md": f"See {mention} today, or `src/memory/pool.md`.",
        "p.md": note("# Zq heading", private="true"),
        "MEMORY.md": "- [A](a.md)\n- [Zq label](p.md)",
    }
    text = published(tmp_path, files, exclude=("zqjobs",))["a.md"].body.text.value
    assert "zq" not in text.lower() and text.endswith(" today, or `src/memory/pool.md`.")


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        (r"\\wsl$\Ubuntu\home\zq\x", r"~\x"),
        (r"\\\\wsl.localhost\\Ubuntu-22.04\\home\\zq\\x", r"~\\x"),
        (r"\\WSL$\Ubuntu\mnt\c\Users\zq\x", r"~\x"),
        (r"\\nas\homes\zq\x", r"~\x"),
        ("//wsl.localhost/Ubuntu/home/zq/x", "~/x"),
        ("file://wsl.localhost/Ubuntu/home/zq/x", "file:~/x"),
        ("vscode-remote://wsl+Ubuntu/home/zq/x", "vscode-remote:~/x"),
        ("--wsl-localhost-Ubuntu-22-04-home-zq-x", "~-x"),
        ("--wsl--Ubuntu-home-zq-x", "~-x"),
        ("-home-jo-zq-code-x", "~-code-x"),
        ("https://site.test/home/feed", "https://site.test/home/feed"),
    ],
)
def test_a_users_name_in_a_path(tmp_path, path, shown):
    assert text_of(tmp_path, f"In `{path}`") == f"In `{shown}`"


def test_a_users_name_in_the_slug_of_a_share(tmp_path):
    write_memory(tmp_path, {"a.md": "Text"}, "--wsl-localhost-Ubuntu-home-zq-shop")
    assert build(tmp_path).holding("zq-") == []


def test_check_lists_each_entry_that_a_build_drops(tmp_path):
    index = [
        "- [A](a.md) — stays",
        "- `theme.md` — kept in the repository",
        "- [Me](user_me.md) — a withheld file's own entry",
        "- [B](b.md) — " + "long " * 90 + "see [the plan](plan.md)",
        "- [C](c.md) — as [[user_me]] says",
        "- Notes: [the design](notes/design.md)",
    ]
    files = dict.fromkeys(("a.md", "b.md", "c.md", "user_me.md"), "Text")
    assert text_of(tmp_path, "\n".join(index), "MEMORY.md", **files).strip() == index[0]
    listed = places(findings(tmp_path, "left-out") + findings(tmp_path, "index-dangling"))
    assert sorted(listed) == [f"MEMORY.md:{line}" for line in (2, 4, 5, 6)]
    said = command("check", "projects", "--format", "json", cwd=tmp_path, status=1).stdout
    assert "left-out" in {finding["rule"] for finding in json.loads(said)["findings"]}
