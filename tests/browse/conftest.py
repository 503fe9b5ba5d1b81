import pytest
from support.browser import hosted
from support.site import Built, build, note, write, write_memory

ODD = '</script><img src=x onerror=alert(1)> "Vec<Row>" & co'
WEBHOOKS = "Stripe retries webhooks, so deduplicate payment events by idempotency key."
SHOP = {
    "MEMORY.md": "- [Deploys](deploys.md)\n",
    "deploys.md": note(
        "Ship on green. See [[rollback#Steps]], [[rollback]], [[odd]], [[someday]] and [[diary]].",
        name="Deploys",
        type="project",
        tags="[Release, C++, ../up]",
    ),
    "rollback.md": note(
        "Opening words, after [[deploys]].\n\n## Steps\n\nUndo the rollout.\n\n"
        "### Detail\n\nWait.\n\n## Afterwards\n\nWrite it up.",
        name="Rollback",
        description="Going back",
        type="reference",
        tags="[release]",
    ),
    "odd.md": note("Plain.", name=f"'{ODD}'", type="feedback"),
    "diary.md": note(f"Zanzibar. [[deploys]] {WEBHOOKS}", name="Quokka", type="user"),
    "webhooks.md": note(WEBHOOKS, name="Webhooks", type="project"),
    "on-call.md": note("First: ![[rollback#Steps]] Then rest.", name="On call", type="project"),
}
BILLING = {
    "events.md": note(f"{WEBHOOKS} Always.", name="Events", type="project"),
    "invoices.md": note("After [[shop/deploys]].", name="Invoices", type="project"),
}
SET_UPS = {
    "instant": {"theme": {"name": "material", "features": ["navigation.instant"]}},
    "flat": {"use_directory_urls": False},
    "built-in": {"theme": {"name": "mkdocs"}},
}


class Hosted(Built):
    def __init__(self, built, base):
        super().__init__(built.path)
        self.base, self.odd_title = base, ODD

    def url(self, file):
        return self.base + self.entry(file)["url"]


@pytest.fixture(scope="session")
def sites(tmp_path_factory):
    """One memory in each set-up, each under a sub-path."""
    top, made = tmp_path_factory.mktemp("browse"), {}
    with hosted(top) as host:
        for name, config in SET_UPS.items():
            folder, base = top / name, f"{host}{name}/site/"
            write_memory(folder, SHOP)
            write_memory(folder / "ann", BILLING, "-home-dev-billing")
            link = "[the steps](/{}/site/memory/projects/shop/rollback{})"
            write(folder, {"docs/index.md": link.format(name, ".html" if name == "flat" else "/")})
            sources = ["projects", {"path": "ann/projects", "author": "Ann <Lee>"}]
            plugins = ["search"] if name == "built-in" else []  # that theme's script needs it
            built = build(
                folder, config={"site_url": base, **config}, plugins=plugins, sources=sources
            )
            made[name] = Hosted(built, base)
        yield made


@pytest.fixture(params=SET_UPS)
def any_site(request, sites):
    return sites[request.param]


@pytest.fixture
def site(sites):
    return sites["instant"]


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """More memories than a graph draws or a listing's page holds, all linking to one."""
    folder = tmp_path_factory.mktemp("large")
    files = {f"n{n}.md": note("[[hub]]", name=f"Note {n}", type="project") for n in range(310)}
    write_memory(folder, {**files, "hub.md": note(name="Hub")})
    write_memory(folder, {"one.md": note("[[shop/hub]]")}, "-home-dev-billing")
    built = build(folder)
    with hosted(built.path) as base:
        yield Hosted(built, base)


@pytest.fixture
def phone(browser):
    context = browser.new_context(
        viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True
    )
    yield context.new_page()
    context.close()
