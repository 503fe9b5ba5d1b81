# This machine's memory, or the sample where it has none.
INHERIT: site_template/mkdocs.yml
docs_dir: site_template/docs

plugins:
  agent-memory:
    fallback: site_template/sample
