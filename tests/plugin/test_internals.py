"""What we use of our dependencies beyond their documented interface.

A failure here means that an upgrade changed such a thing. The test's docstring names the code that
has to follow. Then move the pin in pyproject.toml.
"""

import inspect
import re
import threading
import tomllib
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import material
import pytest
from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mkdocs.commands import build, serve
from mkdocs.config import load_config
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory
from packaging.requirements import Requirement
from packaging.version import Version
from support.site import ROOT, configure, write

from mkdocs_agent_memory.plugin import frames
from mkdocs_agent_memory.plugin.watcher import ask_for_rebuild

SOURCE = ROOT / "src/mkdocs_agent_memory"


def text_of(folder, *patterns):
    return "".join(path.read_text("utf-8") for one in patterns for path in folder.rglob(one))


@pytest.fixture
def config(tmp_path):
    configure(tmp_path, plugins=["search", "tags"])
    return load_config(str(tmp_path / "mkdocs.yml"))


@pytest.mark.parametrize("name", ["mkdocs", "mkdocs-material", "markdown-it-py", "watchdog"])
def test_the_pin_admits_no_minor_version_after_the_tested_one(name):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    (pin,) = [
        one.specifier for one in map(Requirement, project["dependencies"]) if one.name == name
    ]
    tested = Version(version(name))
    assert tested in pin
    assert f"{tested.major}.{tested.minor + 1}" not in pin


def test_mkdocs_has_its_server_before_the_first_build(config, monkeypatch):
    """plugin/serving.py finds it among the variables of `serve`, and wraps its application."""

    def look(*_, **__):
        caller = next(one.frame for one in inspect.stack() if one.function == "serve")
        (server,) = [v for v in caller.f_locals.values() if isinstance(v, LiveReloadServer)]
        server.server_close()
        assert server.get_app() == server.serve_request
        assert server.allow_reuse_address
        assert server.build_delay > 0  # which plugin/plugin.py shortens
        raise InterruptedError

    monkeypatch.setattr(serve, "build", look)
    with pytest.raises(InterruptedError):
        serve.serve(config.config_file_path)


def test_an_event_put_into_the_servers_emitter_starts_a_rebuild(config):
    """`ask_for_rebuild` in plugin/watcher.py, which reaches into MkDocs and into watchdog."""
    rebuilt = threading.Event()
    server = LiveReloadServer(rebuilt.set, "127.0.0.1", 0, config.site_dir)
    server.watch(config.config_file_path)
    server.watch(config.docs_dir)
    ask_for_rebuild(server)
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        assert rebuilt.wait(30)
    finally:
        server.shutdown(wait=True)
        thread.join()
    rebuilt.clear()
    ask_for_rebuild(server)  # memory may change between Ctrl-C and the end of the process
    assert not rebuilt.is_set()


def test_the_server_looks_up_the_methods_that_we_wrap():
    assert "self._guess_type(" in inspect.getsource(LiveReloadServer._serve_request)
    assert "self._serve_request(" in inspect.getsource(LiveReloadServer.serve_request)
    assert "self.builder()" in inspect.getsource(LiveReloadServer._build_loop)


def test_the_server_can_put_its_reload_script_into_a_page(config):
    """`reload_error_pages` in plugin/serving.py."""
    with LiveReloadServer(print, "127.0.0.1", 0, config.site_dir) as server:
        assert server.error_handler(404) is None
        assert b"livereload(" in server._inject_js_into_html(b"</body>", server._visible_epoch)


def test_mkdocs_keeps_dot_entries_when_it_cleans(tmp_path):
    """plugin/site_dir.py removes its own list for that reason."""
    clean_directory(str(write(tmp_path, {".kept/a": "", "gone/a": ""})))
    assert [path.name for path in tmp_path.iterdir()] == [".kept"]


def test_mkdocs_asks_each_file_whether_to_render_and_to_copy_it(config):
    """`_OwnFile` in plugin/outputs.py."""
    copied = []

    class Own(File):
        def is_documentation_page(self):
            return False

        def copy_file(self, dirty=False):
            copied.append(self.src_uri)

    files = Files([Own("a.md", None, config.site_dir, True, inclusion=InclusionLevel.NOT_IN_NAV)])
    files.copy_static_files()
    assert (files.documentation_pages(), copied) == ([], ["a.md"])


def test_mkdocs_gives_a_page_this_context(config):
    """plugin/frames.py makes it with `get_context`, and a frame must hold for all of it."""
    page = Page("A", File("a/b.md", None, config.site_dir, True), config)
    assert set(build.get_context(Navigation([], []), [], config, page)) == {
        *("nav", "pages", "page", "config", "base_url", "extra_css", "extra_javascript"),
        *("mkdocs_version", "build_date_utc"),
    }


def test_the_sitemap_reads_little_of_a_page(config):
    """`more_for_sitemap` in plugin/outputs.py."""
    source = Path(config.theme.get_env().get_template("sitemap.xml").filename).read_text("utf-8")
    used = set(re.findall(r"\bfile\.([\w.]+)", source))
    assert used == {f"page.{one}" for one in ("is_link", "abs_url", "canonical_url", "update_date")}


@pytest.mark.parametrize(
    ("module", "events"),
    [
        ("mkdocs.contrib.search", {"page_context"}),
        ("material.plugins.search.plugin", {"page_context"}),
        ("material.plugins.tags.plugin", {"page_markdown", "env", "page_context"}),
    ],
)
def test_the_plugins_that_allow_frames_listen_to_these_events(module, events):
    """`applies` in plugin/frames.py, and `tell_host_search` in plugin/outputs.py."""
    classes = [c for name, c in vars(import_module(module)).items() if name.endswith("Plugin")]
    (plugin,) = [one for one in classes if one.__module__ == module]
    listened = {name[3:] for name in dir(plugin) if name.startswith("on_")}
    assert listened - set(frames._EVENTS_WITHOUT_PAGES) == events


def test_frames_apply_beside_search_and_tags(config):
    """plugin/frames.py reads MkDocs's table of events, and the theme's folders."""
    assert frames.applies(config)


def test_material_has_every_class_and_colour_that_we_name():
    """Our styles, scripts and templates, and site/chrome.py."""
    theirs = text_of(Path(material.__file__).parent / "templates", "*.html", "*.css", "bundle*.js")
    name = r"(?<![\w-])(?:--|data-)?md-[\w-]+|document\$"
    ours = text_of(SOURCE / "site", "*.css", "*.html", "*.py") + text_of(SOURCE, "assets/*.js")
    assert set(re.findall(name, ours)) - set(re.findall(name, theirs)) == set()


def test_materials_default_fonts(config):
    """`use_local_fonts` in plugin/host.py tells by them that the user chose none."""
    assert config.theme["font"] == {"text": "Roboto", "code": "Roboto Mono"}


@pytest.mark.parametrize(("folder", "state"), [("blocks", StateBlock), ("inline", StateInline)])
def test_markdown_its_state_has_what_our_rules_read(folder, state):
    """markup/blocks and markup/inline."""
    known = set(dir(state("a", MarkdownIt(), {}, [])))
    ours = text_of(SOURCE / "markup" / folder, "*.py")
    known |= set(re.findall(r"(?:    def |self\.(?=\w+(?::| =)))(\w+)", ours))
    used = set(re.findall(r"(?<![.\w])state\.(\w+)", ours))
    assert used - known == set()


def test_markdown_it_has_the_rules_that_ours_call():
    """markup/blocks and markup/inline."""
    modules = {"rules_block": rules_block, "rules_inline": rules_inline}
    used = re.findall(r"(?<![.\w])(rules_block|rules_inline)\.(\w+)", text_of(SOURCE, "*.py"))
    assert used
    assert [(module, name) for module, name in used if not hasattr(modules[module], name)] == []


def test_a_quote_asks_its_terminators_about_each_lazy_line():
    """markup/blocks/limits.py counts these calls to keep the time linear."""
    asked = []

    def rule(state, start, end, silent):
        asked.append((start, silent, state.parentType))

    markdown = MarkdownIt()
    markdown.block.ruler.push("watch", rule, {"alt": ["blockquote"]})
    markdown.parse("> a\nb\nc")
    assert asked == [(1, True, "blockquote"), (2, True, "blockquote")]
