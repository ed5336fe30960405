"""BIF, in the dialects of bnlearn, JavaBayes, aGrUM and pgmpy."""

from bayesgui.formats.foreign.bif.reading import read
from bayesgui.formats.foreign.bif.writing import DIALECT, write

__all__ = ["DIALECT", "read", "write"]
