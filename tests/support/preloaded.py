"""What the launcher's fork server imports and compiles once for all commands."""

import gc

import material.plugins.search.plugin  # noqa: F401

import mkdocs_agent_memory.cli
import mkdocs_agent_memory.plugin.plugin
import mkdocs_agent_memory.search.index  # noqa: F401
import support.launcher  # noqa: F401
from mkdocs_agent_memory.site.site import templates

for name in templates().list_templates():
    templates().get_template(name)
gc.freeze()
