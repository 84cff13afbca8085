"""The first screen of Agreement, Sources and Regression: a question, its answer in a line, and one figure."""
