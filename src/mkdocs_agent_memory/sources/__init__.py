"""Find memory folders and read their files. Nothing here writes."""
