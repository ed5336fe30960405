"""Calculations written out as in a textbook, and the pages that hold them."""
