"""Results by genre or by kind of reader, and along an order of the sources."""
