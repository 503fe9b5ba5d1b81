"""A version, a name with signs, a flag and a word with accents are found as the terms they are."""

import json

import pytest
from support.browser import hosted
from support.site import build, command, note, write_memory

from mkdocs_agent_memory.search import ranking
from mkdocs_agent_memory.search.built_site import BuiltSite

PAD = " Some more words make this page a long one." * 20
BODIES = {
    "pin": f"Pin the parser at v2.14.3 for now.{PAD}",
    "loose": "Runtime 3.2.14 with 14 workers, 2 queues, 3 retries, 21.4.3 and 2143 rows.",
    "bare": f"It needs lexer-5.0.1.tar.gz, on 10.4.2.17.{PAD}",
    "other-host": "On 10.17.2.4 and 10.42.1.7, with 5 of 0 or 1.",
    "sharp": f"Plan C came first.{PAD} The client is in C#, on .NET.",
    "plus": f"The engine is in C++17.{PAD}",
    "c": "Plan C is the net plan: C, and only C.",
    "hook": f"Never commit with `--no-verify`, or run rm -lh.{PAD}",
    "verify": "There is no verify step. Verify by hand, with noVerify and lh.",
    "card": f"Mỗi thẻ có một khoản nợ của nó. 用F#写.{PAD}",
    "the": "The end has no more than the rest, as thế says.",
    "node": "Node v18 and Postgres 16.",
    "cv": f"Send the résumé.{PAD}",
    "runtime": f"It runs on python3.11, as ASP.KIT does, since 6.1.0-beta.2.{PAD}",
    "signs": f"Pass --max_old_size, --log.level and -D. See __init__, $PATH and @types.{PAD}",
    "unsigned": "Pass --max, --log and -d: old size, log level, init, path, types, kit, kit.",
    "numbers": "Python has 3 of 11. Release 6.1.0 had a beta, and 2 more.",
    "resume": "Resume the job, then resume the queue.",
}
FIRST = {
    "pin": ["2.14.3", "v2.14.3", "V2.14.3", '"2.14.3"', '"at 2.14.3"', "2.14", "parser@2.14.3"],
    "loose": ["3.2.14", "v3.2.14", "21.4.3", "2143"],
    "bare": ["5.0.1", "v5.0.1", "10.4.2.17"],
    "sharp": ["C#", "c#", "what is in C#?", '"C#"', ".NET"],
    "plus": ["C++", "c++17"],
    "c": ["C", "plan C", "net"],
    "hook": ["--no-verify", "-lh", "why --no-verify"],
    "card": ["thẻ", "nợ", "NỢ", "the\u0309", "thẻ của nó", "khoan", "F#", "用F#写"],
    "the": ["thế"],
    "node": ["18", "v18", "v16", '"node 18"'],
    "runtime": ["python 3.11", ".KIT", "6.1.0-beta.2"],
    "signs": ["--max_old_size", "--log.level", "-D", "__init__", "$PATH", "@types", "a@types"],
    "unsigned": ["-d", "init", "path", "types"],
    "cv": ["résumé"],
    "resume": ["resume", "rèsumè"],
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    write_memory(folder, {f"{name}.md": note(body) for name, body in BODIES.items()})
    return build(folder, mask={"ip_addresses": False})


def hits(site, query):
    index = BuiltSite(str(site.path)).index()
    return ranking.search(index, query, set(index.projects), None, 10).hits


@pytest.mark.parametrize(("name", "query"), [(n, q) for n, some in FIRST.items() for q in some])
def test_the_page_with_the_very_term_is_first(site, name, query):
    assert hits(site, query)[0].page.file == f"{name}.md"


def test_a_page_with_only_the_bare_letters_follows(site):
    assert [hit.page.file for hit in hits(site, "résumé")] == ["cv.md", "resume.md"]


@pytest.mark.parametrize(("query", "file"), [('"C#"', "sharp.md"), ('"--no-verify"', "hook.md")])
def test_a_quoted_term_needs_its_signs(site, query, file):
    assert [hit.page.file for hit in hits(site, query)] == [file]


def test_page_and_command_rank_and_quote_alike(site, page, search):
    with hosted(site.path) as url:
        page.goto(f"{url}memory/search/")
        for query in (query for some in FIRST.values() for query in some):
            assert search.find(query) == [hit.page.title for hit in hits(site, query)], query
        for query, marked in {"C#": "C#", "2.14.3": "v2.14.3", "thẻ": "thẻ", "-lh": "-lh"}.items():
            search.find(query)
            assert search.hits.first.locator("mark").all_inner_texts() == [marked]
            assert marked in hits(site, query)[0].excerpt


@pytest.mark.parametrize("query", [["--no-verify"], ["-lh"], ["--no-verify", "--limit=1"]])
def test_the_command_searches_for_a_flag(site, query):
    done = command("search", *query, "--site", site.path, "--format", "json", cwd=site.path.parent)
    assert json.loads(done.stdout)["hits"][0]["file"] == "hook.md"
    assert f"“{query[0]}” is no option" in done.stderr
