"""Finding what would tell an annotator the source of an ending, before the work goes out."""
