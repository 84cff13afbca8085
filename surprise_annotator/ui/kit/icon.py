"""The product's icon: an exclamation mark on a tile. It is drawn, so that it needs no font and no picture format."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from surprise_annotator.ui.kit.theme import LIGHT


def draw_icon(pixels: int) -> QImage:
    image = QImage(pixels, pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(pixels / 100, pixels / 100)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(LIGHT.accent))
        painter.drawRoundedRect(QRectF(4, 4, 92, 92), 20, 20)
        painter.setBrush(QColor(LIGHT.on_accent))
        painter.drawPolygon([QPointF(40, 19), QPointF(60, 19), QPointF(55, 60), QPointF(45, 60)])
        painter.drawEllipse(QPointF(50, 75), 8.5, 8.5)
    return image
