"""The adapter to MkDocs, and the only layer that imports it."""
