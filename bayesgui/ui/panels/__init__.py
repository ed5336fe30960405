"""Views of the one model. Panels do not import each other."""
