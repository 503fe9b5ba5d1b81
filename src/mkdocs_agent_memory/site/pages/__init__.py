"""One module for each kind of page. Each has `emit(site)`, which `site.build` lists."""
