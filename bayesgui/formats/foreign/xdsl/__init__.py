"""XDSL, the format of GeNIe and SMILE."""

from bayesgui.formats.foreign.xdsl.reading import read
from bayesgui.formats.foreign.xdsl.writing import DIALECT, write

__all__ = ["DIALECT", "read", "write"]
