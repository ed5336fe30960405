"""The Decide panel."""
