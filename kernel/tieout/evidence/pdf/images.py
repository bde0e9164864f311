"""Pictures of parts of pages, in the coordinates of a Box."""

from typing import TYPE_CHECKING

from tieout.errors import InputError
from tieout.evidence.pdf.opening import loaded, opened
from tieout.ledger.figure import Box

if TYPE_CHECKING:
    from PIL.Image import Image

_NAME = "The source"


def page_size(data: bytes, page: int) -> Box:
    """The whole page as shown."""
    with opened(data, _NAME) as pdf, loaded(pdf, page) as sheet:
        width, height = sheet.get_size()
    return Box(0, 0, round(width * 100), round(height * 100))


def crop(data: bytes, page: int, box: Box, pixels_per_point: float) -> "Image":
    """Draw the part of a page that lies within a box."""
    with opened(data, _NAME) as pdf, loaded(pdf, page) as sheet:
        width, height = sheet.get_size()
        margins = (
            box.left / 100,
            height - box.bottom / 100,
            width - box.right / 100,
            box.top / 100,
        )
        try:
            bitmap = sheet.render(pixels_per_point, crop=[max(0, edge) for edge in margins])
        except ValueError as error:
            raise InputError(f"The box {tuple(box)} covers none of page {page}.") from error
        try:
            # The picture must outlive the bitmap's buffer, and converting copies it.
            image: Image = bitmap.to_pil().convert("RGB")
        finally:
            bitmap.close()
    return image
