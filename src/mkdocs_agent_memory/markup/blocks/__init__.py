"""Rules for block structure. `grammar` registers them."""
