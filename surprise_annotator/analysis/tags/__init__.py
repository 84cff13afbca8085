"""The tags that annotators give endings, and which endings their own guesses foresaw."""
