"""Run the checks in this process."""

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Settings, Source


def findings(folder, rule, *, published=False, sources=None, **settings):
    settings = Settings(sources=sources or (Source(folder / "projects"),), **settings)
    health = pipeline.run(settings, published=published, stages=["instructions", "checks"]).health
    return [finding for finding in health.findings if finding.rule == rule]


def places(found):
    return [f"{finding.place.file}:{finding.line}" for finding in found]
