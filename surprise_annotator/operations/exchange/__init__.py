"""Reading the user's tables, and writing a study's contents as tables."""
