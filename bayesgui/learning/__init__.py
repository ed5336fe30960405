"""Tables and classifiers learned from data."""
