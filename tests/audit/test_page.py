"""The page "What goes out", under a real `serve`."""

from urllib.parse import urljoin

from bs4 import BeautifulSoup
from support.secrets import Secrets
from support.site import configure, eventually, note, serving, write
from support.terminal import answer

SUSPECT = Secrets(1).password()
TOKEN = Secrets(1).make("github")
URL = "memory/what-goes-out/"


def section(server, name):
    """The text from a heading to the next."""
    html = server.get(URL).partition(f'<h2 id="am-{name}">')[2].partition("<h2")[0]
    return " ".join(BeautifulSoup(html, "html.parser").get_text().split())


def test_the_page_follows_the_audit(site):
    site.write({"a.md": "Interviews."}, "-home-dev-jobs")
    site.write(
        {
            "MEMORY.md": "- [Demo <b>](a.md)\n- [Me](user_me.md) — me@home.test\n",
            "a.md": f"One.\n\nThe demo has {SUSPECT} today.\n\nAsk ann@one.test.\n\nUse {TOKEN}",
            "b.md": "<!-- private -->\ncy@home.test\n<!-- /private -->\nAsk ann@one.test.",
            "user_me.md": note("me@home.test", type="user"),
        }
    )
    with serving(site.folder) as server:
        pending = section(server, "pending")
        assert "2 projects not yet asked about" in pending
        assert "1 possible password" in pending and "1 e-mail address" in pending
        assert all(item["id"] in pending for item in site.pending())
        assert "1 file for type: user" in section(server, "withheld")
        assert "line 7 shop GitHub token" in section(server, "masked")
        assert not any(value in server.get(URL) for value in (SUSPECT, TOKEN, "ann@one.test"))
        for link in BeautifulSoup(server.get(URL), "html.parser").select(".am-rows a"):
            path, _, anchor = urljoin(URL, link["href"]).partition("#")
            assert (f'id="{anchor}"' if anchor else "<h1") in server.get(path)

        answer("nyyn", site.folder)
        eventually(lambda: "Nothing is pending" in section(server, "pending"))
        assert "1 file for the audit" in section(server, "withheld")
        assert "1 e-mail address, kept masked" in section(server, "masked")
        assert "audit.txt, line 6" in section(server, "approved")
        assert SUSPECT in server.get("memory/projects/shop/a/")

        site.file.write_text("damaged")
        eventually(lambda: "is damaged" in server.log)
        site.file.write_text("")
        eventually(lambda: "2 projects not yet" in section(server, "pending"))


def test_in_a_teams_clone_it_covers_this_machines_memory(site, home):
    configure(write(site.folder, {"team/.gitkeep": ""}), sources=["team"], audit="audit.txt")
    with serving(site.folder) as server:
        assert "Nothing is pending" in section(server, "pending")
        write(home / ".claude/projects/-home-dev-shop/memory", {"a.md": "Ask ann@one.test."})
        eventually(lambda: "1 project, 1 e-mail address" in section(server, "pending"))
        assert "Nothing is pending" not in section(server, "pending")
        answer("yn", site.folder)
        eventually(lambda: "Nothing is pending" in section(server, "pending"))
