"""The published view, for tools other than MkDocs."""
