"""Widgets, forms, prose, the theme and background work, which every window uses."""
