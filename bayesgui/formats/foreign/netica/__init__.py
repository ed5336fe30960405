"""Netica's text format, DNE."""

from bayesgui.formats.foreign.netica.reading import read
from bayesgui.formats.foreign.netica.writing import DIALECT, write

__all__ = ["DIALECT", "read", "write"]
