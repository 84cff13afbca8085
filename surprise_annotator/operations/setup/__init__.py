"""Building a study: its stories, endings, codebook, people and tasks."""
