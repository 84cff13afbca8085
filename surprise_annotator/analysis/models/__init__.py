"""Language models as annotators, compared with the people."""
