"""What the launcher's fork server imports and compiles once for all commands."""

import functools
import gc
import importlib
from contextlib import suppress
from pathlib import Path

import mkdocs.plugins
import mkdocs.utils
from jinja2 import TemplateError
from markdown import Markdown
from mkdocs.theme import Theme

from mkdocs_agent_memory import cli, pipeline
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.plugin.templates import speed_up
from mkdocs_agent_memory.site import build
from mkdocs_agent_memory.site.site import Site, templates

MODULES = (
    "material.plugins.search.plugin",
    "mkdocs.commands.build",
    "mkdocs.commands.serve",
    "mkdocs.contrib.search",
    "mkdocs_agent_memory.plugin.plugin",
    "mkdocs_agent_memory.search.index",
    "support.launcher",
)
SAMPLE = Path(__file__).parents[2] / "site_template/sample"


def import_all():
    for name in MODULES:
        importlib.import_module(name)
    for name in cli.COMMANDS:
        cli.main.get_command(None, name)
    Markdown(extensions=["toc", "tables", "fenced_code"]).convert("# MkDocs's *own* pages")
    # The installed packages stay the same, and MkDocs reads the list of them three times a build.
    mkdocs.utils.entry_points = functools.cache(mkdocs.utils.entry_points)
    mkdocs.plugins.entry_points = functools.cache(mkdocs.plugins.entry_points)
    mkdocs.plugins.get_plugins()


def compile_templates():
    for name in templates().list_templates():
        templates().get_template(name)
    for name in ("material", "mkdocs"):
        theme = Theme(name)
        speed_up(theme)
        env = theme.get_env()
        for name in env.list_templates(extensions=["html", "xml"]):
            with suppress(TemplateError):  # such as the blog's, which need its filters
                env.get_template(name)


def make_a_site():
    """Compile the patterns and join the scripts, which the first use of each does."""
    settings = Settings(sources=(Source(SAMPLE),))
    site = Site(pipeline.run(settings, published=True))
    for output in (*build.outputs(site), *build.late_outputs(site)):
        output.make()


import_all()
compile_templates()
make_a_site()
gc.collect()
gc.freeze()
gc.set_threshold(50_000)  # each search for cycles copies the pages that it touches into the fork
