"""What menus can ask of the Classify panel."""

from typing import NamedTuple

DATA, CASE, PREDICTIONS, VALIDATE, FIT = "Data", "One case", "Predictions", "Validate", "Fit tables"


class ChooseData(NamedTuple):
    """Ask for a file, and show it on this page."""

    page: str = DATA


class ClassifyBy(NamedTuple):
    """Make this node the class, and show the case on the canvas."""

    node: str
