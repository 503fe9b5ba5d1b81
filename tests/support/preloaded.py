"""What the launcher's fork server imports and compiles once for all commands."""

import gc
from contextlib import suppress

import material.plugins.search.plugin  # noqa: F401
from jinja2 import TemplateError
from mkdocs.theme import Theme

import mkdocs_agent_memory.plugin.plugin
import mkdocs_agent_memory.search.index  # noqa: F401
import support.launcher  # noqa: F401
from mkdocs_agent_memory import cli
from mkdocs_agent_memory.plugin.templates import speed_up
from mkdocs_agent_memory.site.site import templates

for name in cli.COMMANDS:
    cli.main.get_command(None, name)
for name in templates().list_templates():
    templates().get_template(name)
theme = Theme("material")
speed_up(theme)
env = theme.get_env()
for name in env.list_templates(extensions=["html", "xml"]):
    with suppress(TemplateError):  # such as the blog's, which need its filters
        env.get_template(name)
gc.freeze()
