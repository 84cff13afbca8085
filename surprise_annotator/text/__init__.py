"""Words, sentences, typography and wrapping. Nothing here knows of a study."""
