"""Rules for the text inside a block. `scanner` registers them."""
