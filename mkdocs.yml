# This machine's memory, or the sample where it has none.
INHERIT: site_template/mkdocs.yml
docs_dir: site_template/docs

plugins:
  agent-memory:
    fallback:
      - site_template/sample
      - site_template/sample_repository/bookshop
      - site_template/sample_agents/codex/memories
      - site_template/sample_agents/help-centre/memory-bank
