"""One module for each kind of page. `site.build` lists their outputs."""
