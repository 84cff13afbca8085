"""Taking answers into a study, from packets, other copies, a crowd or a table."""
