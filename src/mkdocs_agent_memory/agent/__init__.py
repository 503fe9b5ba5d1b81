"""Have the user's own agent read memory: a prompt goes in, and a verified answer comes out."""
