"""Memory as Markdown files: beside the pages of the site, and as an exported tree."""
