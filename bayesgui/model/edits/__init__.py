"""Edits: pure functions from one `Model` to the next."""
