"""Withhold and mask. All output derives from the view that this layer returns."""
