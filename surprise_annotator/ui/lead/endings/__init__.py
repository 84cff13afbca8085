"""The Endings page: every ending in one list, and the endings of one stem side by side."""
