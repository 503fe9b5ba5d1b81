"""The parts that pages are written with."""
