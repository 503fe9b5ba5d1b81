"""One resolver for every link, which feeds hrefs, backlinks, the graph and the checks."""
