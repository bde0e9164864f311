"""Make the app's icon from the console's: an auditor's tick over the double rule of a total.

Usage: python desktop/bundle/icon.py
PyInstaller converts the result for macOS and Windows.
"""

from importlib.resources import files

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from tieout_desktop.preferences import ICON

SIDE, MARGIN = 512, 32


def main() -> None:
    drawing = QSvgRenderer(str(files("tieout_console") / "static" / "icon.svg"))
    image = QImage(SIDE, SIDE, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        drawing.render(painter, QRectF(MARGIN, MARGIN, SIDE - 2 * MARGIN, SIDE - 2 * MARGIN))
    image.save(str(ICON))


if __name__ == "__main__":
    main()
