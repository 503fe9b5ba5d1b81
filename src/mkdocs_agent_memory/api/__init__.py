"""The read-only Python API. It gives memory as it is on disk: nothing is withheld or masked."""
