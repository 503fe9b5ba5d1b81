"""Turn a view into pages, assets and data files, without MkDocs."""
