"""Rules for block structure. `parser.grammar` registers them."""
