"""A guess at how to read a table that was refused. It is only ever offered, and the lead accepts it or not."""
