"""Turn the memory folders of coding agents into a searchable site."""
