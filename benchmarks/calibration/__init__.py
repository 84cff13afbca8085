"""How often the analysis claims what is not there, and how often it finds what is."""
