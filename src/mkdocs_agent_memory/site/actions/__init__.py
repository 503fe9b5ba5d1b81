"""What a reviewer can do from a page: see its findings, mark, flag, edit and report it."""

from mkdocs_agent_memory.site.actions import panel
from mkdocs_agent_memory.site.feature import Feature

FEATURE = Feature(
    above_memory=panel.on_memory,
    above_project=panel.on_project,
    styles=("actions.css",),
    scripts=("actions.js",),
)
