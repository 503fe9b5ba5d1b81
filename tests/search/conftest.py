import json

import pytest
from support.browser import hosted
from support.site import build, note, write, write_memory

ODD_AUTHOR = "Ops: <b>night</b>, day"

# stem: (title, description, type, date, body)
SHOP = {
    "pool": (
        "Connection limits",
        "Keep few connections open",
        "project",
        "2025-06-14",
        "Set `pool_max_idle`, then call `evictAll` in `src/auth/token.py`.\n\n"
        "Roll back first. Le déploiement—ensuite. It retries twice. A zebra likes [[vec]].",
    ),
    "vec": (
        "Prefer Vec<Row>",
        "Never <script>alert(1)</script> here",
        "feedback",
        "2025-06-10",
        "An otter wrote `<img src=x onerror=alert(1)>` and `&amp;`. First roll it back.",
    ),
    "cjk": (
        "运维规则",
        "",
        "reference",
        "2025-05-20",
        "部署前先备份数据库，然后用API重启。\n\n毎日バックアップを取ってください。\n\n"
        "서울대학교에서 만나요",
    ),
    "in-title": ("Walrus rules", "About tusks", "feedback", "2025-01-05", "Nothing more."),
    "in-description": ("Tusks", "What a walrus has", "project", "2025-01-04", "Nothing more."),
    "in-body": ("Seals", "About seals", "project", "2025-01-03", "A walrus, walrus and walrus."),
    "longer-title": ("Walrus rules walrus", "Walrus rules", "project", "2023-01-01", "Rules."),
    "long a#b": ("Long read", "", "project", "2025-01-02", "Filler. " * 200 + "A heron. " * 2),
}
API = {
    f"kelp-{n}": (f"Kelp {n}", "An otter eats here", "feedback", f"2024-12-{n:02}", "Kelp grows.")
    for n in range(1, 15)
}


def files(memories):
    return {
        f"{stem}.md": note(
            f"# {title}\n\n{body}",
            description=json.dumps(description),
            type=kind,
            modified=f"{date}T12:00:00Z",
            tags=f"[tag{stem[:3]}]",
        )
        for stem, (title, description, kind, date, body) in memories.items()
    }


@pytest.fixture(scope="session")
def build_site(tmp_path_factory):
    """Builds the two projects into `<host>/eng/`, and gives `<host>`."""

    def build_with(plugins=(), **config):
        root = tmp_path_factory.mktemp("search")
        write(root, {"docs/index.md": "# Home\n"})
        write_memory(root / "one", files(SHOP))
        write_memory(root / "two", files(API), "-home-dev-api")
        sources = [
            {"path": "one/projects", "author": "Platform"},
            {"path": "two/projects", "author": ODD_AUTHOR},
        ]
        build(root, config={"site_name": "Team", **config}, plugins=plugins, sources=sources)
        (root / "host").mkdir()
        (root / "site").rename(root / "host/eng")
        return root / "host"

    return build_with


@pytest.fixture(scope="session")
def host(build_site):
    return build_site()


@pytest.fixture(scope="session")
def url(host):
    with hosted(host) as address:
        yield f"{address}eng/"


class Search:
    """The dialog or the search page, as a reader uses it."""

    def __init__(self, page):
        self.page = page
        self.box = page.locator(".am-search input")
        self.hits = page.locator("a.am-result")
        self.status = page.locator(".am-search__status")

    def titles(self):
        self.page.wait_for_selector(".am-search [aria-busy=false]", state="attached")
        return self.page.locator(".am-result__title").all_text_contents()

    def find(self, query):
        self.box.fill(query)
        return self.titles()

    def select(self, name):
        return self.page.locator(f".am-search select[name={name}]")

    def choose(self, name, value):
        self.select(name).select_option(value)
        return self.titles()

    def options(self, name):
        self.titles()
        return self.select(name).locator("option").all_text_contents()[1:]


@pytest.fixture
def search(page):
    page.set_default_timeout(15_000)
    return Search(page)
