"""Giving out work: in packets, to a crowd, to a model, or at the lead's computer."""
