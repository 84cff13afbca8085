"""What was studied and how the work went: the texts, the reading, the progress and the lead's own questions."""
