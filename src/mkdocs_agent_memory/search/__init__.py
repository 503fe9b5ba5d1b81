"""Words, the index, ranking and neighbours. The browser reads the index in `assets/search*.js`."""
