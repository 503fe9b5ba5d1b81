"""Paths, globs, names and labelled lines read as they were written."""

import re
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_agent_memory.markdown import parse, parse_inline

WORDS = r"""
kiln/__init__.py src/__tests__/ __pycache__ __MAX_SIZE__ Pool.__enter__() __attribute__((x))
self._cache pages/_app.tsx app/_a_/b app/[[...slug]]/page.tsx
build/*.log *.tmp *.min.* *_test.go feature/* fix/*, DB_* --st-* chat:*, report.* /logs*/ */5
src/**/*.ts **/*.md **/node_modules/** lib/** src/**.ts *test*.py
2*3*4 width*height*depth x**2 (a+b)*(c+d) count(*) "*" '*' *args **kwargs ~/a ~5
C:\temp\*.docx C:\Users\dev\.claude\ D:\ .\_build ..\.env %TEMP%\_x\<id>.json src\*.cs
kiln\__init__.py src\**\*.cs \\nas\share\.git \\?\C:\x shop\.env \\wsl$\Ubuntu\_a example\.com
{date}_{slug}_{lang}.sql ${DB}_${DATE}_${HOST}.sql <time>_<name>_<env>.sql {tenant}_{id}
[name]_[hash]_[ext] $(date)_$(host)_x handlers[name](args) row[0][1](x) s3:*Object
postgres://u:***@db/x redis://:***@c node_modules\@types $env:TEMP\_work \\fileserver
\.(ts|tsx)$ ^\[(.*)\]$ *.log* *-prod-*
""".split()  # noqa: SIM905
WORDS += [r"C:\Program Files (x86)\_tool", r"C:\My Files\(old)", r"D:\my project\_old"]
OPENERS = ("*test*.py",)
"""These could start emphasis, which a later star may end."""


def html(text):
    return "".join(parse_inline(text).html)


@pytest.mark.parametrize("word", WORDS)
def test_a_word_stays_as_written(word):
    for text in (word, f"Use {word} and {word} here.", f"({word}, {word})"):
        assert html(text) == escape(text, quote=False)


@given(st.lists(st.sampled_from([w for w in WORDS if w not in OPENERS]), min_size=2, max_size=6))
def test_no_word_pairs_with_another(words):
    text = " and ".join(words)
    assert html(text) == escape(text, quote=False)


@pytest.mark.parametrize("word", [word for word in WORDS if word not in OPENERS])
def test_emphasis_around_a_word_still_works(word):
    written = escape(word, quote=False)
    assert html(f"**see {word} now**") == f"<strong>see {written} now</strong>"
    assert html(f"*a* {word} _b_") == f"<em>a</em> {written} <em>b</em>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*a* _b_ **c** __d e__ __Note__", "<i>a</i> <i>b</i> <b>c</b> <b>d e</b> <b>Note</b>"),
        ("***a*** **_b_** *_c_*", "<i><b>a</b></i> <b><i>b</i></b> <i><i>c</i></i>"),
        ("***a* b** **c *d***", "<b><i>a</i> b</b> <b>c <i>d</i></b>"),
        ("*a **b** c.* (*d*)", "<i>a <b>b</b> c.</i> (<i>d</i>)"),
        ('(*"a b"*) "*c*"', '(<i>"a b"</i>) "<i>c</i>"'),
        ("*a*/*b* _c_/_d_ e/**f**/g", "<i>a</i>/<i>b</i> <i>c</i>/<i>d</i> e/<b>f</b>/g"),
        ("un**believ**able *un*done a-*b*", "un<b>believ</b>able <i>un</i>done a-<i>b</i>"),
        ("**docs/** *src/* **/login**", "<b>docs/</b> <i>src/</i> <b>/login</b>"),
        ("**.NET 9** 0.3**18**3", "<b>.NET 9</b> 0.3<b>18</b>3"),
        ("*a [b*](c) d*", "<i>a  d</i>"),
        ("**__init__.py** *use fix/* now*", "<b>__init__.py</b> <i>use fix/* now</i>"),
        ("*...and more* x=**1.1**", "<i>...and more</i> x=<b>1.1</b>"),
        (r"**C:\temp\** a", r"<b>C:\temp\</b> a"),
        (r"\*a\* b\_c \_\_d\_\_ 2\*3 1\. \# \[e\]", "*a* b_c __d__ 2*3 1. # [e]"),
        (r"build/\*.log C:\\temp\\x a\\b", r"build/*.log C:\temp\x a\b"),
        ("*--force* *-v* */clear*", "<i>--force</i> <i>-v</i> <i>/clear</i>"),
        ("*.NET* *__init__.py*", "<i>.NET</i> <i>__init__.py</i>"),
        ("*Note: all under src/*", "<i>Note: all under src/</i>"),
        ("API**Gateway v2**を使う", "API<b>Gateway v2</b>を使う"),
        ("_use {a}_{b} (or not)_", "<i>use {a}_{b} (or not)</i>"),
        ("s3:*Object, ec2:Get* **kwargs docs/**", "s3:*Object, ec2:Get* **kwargs docs/**"),
        (r"tests/test\_\*.py test\_\*.py src/a\*.py", "tests/test_*.py test_*.py src/a*.py"),
        (r"C:\temp and my\_name", r"C:\temp and my_name"),
    ],
)  # fmt: skip
def test_real_emphasis_and_escapes_work(text, expected):
    assert html(text).replace("strong>", "b>").replace("em>", "i>") == expected


def test_a_link_joined_to_a_word_needs_a_path():
    links = parse("see[a](a.md) or[b](src/b) 见[c](c) [d](d) row[0](x)").links
    assert [link.target for link in links] == ["a.md", "src/b", "c", "d"]


def test_a_url_keeps_its_wildcard():
    assert html("https://e.org/api/*.").endswith(">https://e.org/api/*</a>.")
    assert html("*see https://e.org/api/*").endswith(">https://e.org/api/</a></em>")


def test_a_pipe_in_a_table_is_escaped_beside_a_path_too():
    assert r"<td>a\b|c\d</td>" in parse("|h|\n|-|\n|a\\b\\|c\\d|").html[0]


def test_a_path_with_underscores_may_lead_to_the_repository():
    assert parse("See kiln/__init__.py").mentions == (("path", "kiln/__init__.py"),)


PROSE = "This line of prose runs on until it is as long as lines get, and names"


@pytest.mark.parametrize(
    "text",
    [
        "Host: box.test⏎Port: 2222⏎Owner: platform",
        "**Status:** done⏎**Date**: March⏎*Owner:* Ann⏎_Team_: web",
        "host: a⏎max_idle: 2⏎`PORT`: 3⏎last seen: today",
        "The box⏎Build host (old): a⏎Ask before you restart it.",
        "HOST=a⏎PORT=2",
        "✅ Done: a⏎⚠️ Open: b",
        "主机：甲⏎端口：乙",
        "- Host: a⏎  Port: 2",
        "> Host: a⏎> Port: 2",
        "Path: C:\\temp\\⏎Size: 2",
        f"{PROSE} it.⏎Fix: none",
        f"{PROSE}⏎**Status:** done",
        f"{PROSE}⏎Host: a⏎Port: 2",
        f"Note: {PROSE}\nPostgres, which flows.⏎Port: 2",
        f"{PROSE}\none thing: that it flows.",
        f"{PROSE}\nDocker: it flows.",
        f"{PROSE}\n**a hard limit**: it flows.",
        "Hôte : a⏎Port\xa0: 2⏎**Nom** : b⏎User   : c",
        "主机:box.test⏎端口:22",
        "/api/users: list⏎--force: c⏎.env file: a",
        "[Docs](https://a.test): x⏎Run `make`: builds⏎Max. connections: 20",
        "export A=1⏎export B=2⏎db_host=a⏎db_port=22",
        "Repo: https://git.acme.test/platform/billing-service⏎default branch: main",
        f"- {PROSE}⏎  **Reason**: x",
        f"**{PROSE}**⏎Host: box.test",
        "Flag: the new checkout of the shop is turned on⏎Owner: platform",
        f"- **Cache**: {PROSE} a run on\n  main: it never uses a branch.",
        f"Note: {PROSE} a bug in\nRedis: the lock was stale.",
        f"{PROSE} it with\nCI=true npm test, or it hangs.",
        "Offsets: name=28, size=32,\ntable=24, fields=40",
        "部署之前必须先备份数据库，否则会出现以下\n问题：数据丢失。",
        "Short lines\nflow too: like these.",
        "See\nhttps://e.org at\n10:30 with\nstd::vec",
    ],
)
def test_a_labelled_line_keeps_its_break(text):
    paragraph = parse(text.replace("⏎", "\n")).html[0]
    inside = re.sub(r"\n?</?(?:p|ul|li|blockquote)>\n?", "", paragraph).replace("<br>\n", "⏎")
    assert re.findall("[⏎\n]", inside) == re.findall("[⏎\n]", text)


def test_a_kept_break_ends_a_line_of_the_plain_text():
    assert parse("[[a]]: x\n[[b]]: y\nand z").plain == ("", ": x\n", ": y and z\n")
