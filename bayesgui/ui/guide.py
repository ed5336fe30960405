"""The manual, shown in a window of its own."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QTextBrowser, QWidget

from bayesgui.ui.widgets.controls import button
from bayesgui.ui.widgets.dialogs import show_view

_PICTURE_WIDTH = 820


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        found = super().loadResource(kind, name)
        if not QUrl(name).path().endswith(".png"):
            return found
        ratio, picture = self.devicePixelRatioF(), QImage.fromData(found)
        picture = picture.scaledToWidth(
            round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        return picture


def show_guide(parent: QWidget, contents: Path) -> None:
    pages, home = _Pages(), QUrl.fromLocalFile(contents)
    pages.setAccessibleName("Guide")
    pages.setOpenExternalLinks(True)
    pages.document().setDocumentMargin(16)
    pages.setSource(home)
    dialog = show_view(
        parent,
        "bayesgui guide",
        pages,
        button("Back", pages.backward),
        button("Contents", lambda: pages.setSource(home)),
    )
    dialog.resize(_PICTURE_WIDTH + 100, 660)
