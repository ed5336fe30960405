"""The Classify panel: from a table of data to a classifier, its cases and its scores."""
