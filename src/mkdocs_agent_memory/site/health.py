from mkdocs_agent_memory.site.feature import Feature

FEATURE = Feature()
