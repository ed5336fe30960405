"""Simulated cases, and beliefs estimated from them."""
