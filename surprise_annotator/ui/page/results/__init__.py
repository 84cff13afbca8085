"""What every page of results is made of: the live analysis, its options, and its sections on screen."""
