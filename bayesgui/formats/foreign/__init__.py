"""The model files of other programs. Each format's module has `read` and `write`."""
