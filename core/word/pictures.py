"""Any picture to one that Word shows, and the drawing that holds it."""

import io
from dataclasses import dataclass

from core.word import limits
from core.word.ooxml import EMU_A_TWIP, NAMESPACES, TWIPS_AN_INCH, Element, parse, storable, w
from utils.errors import UnreadableFile
from utils.limits import MEGABYTE

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_ORIENTATION = 0x0112
_DRAWING = """<wp:inline xmlns:wp="{wp}" xmlns:a="{a}" xmlns:pic="{pic}" xmlns:r="{r}" \
distT="0" distB="0" distL="0" distR="0">\
<wp:extent cx="{cx}" cy="{cy}"/><wp:docPr id="{id}" name="Picture {id}"/>\
<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>\
<a:graphic><a:graphicData uri="{pic}"><pic:pic>\
<pic:nvPicPr><pic:cNvPr id="0" name="Picture {id}"/><pic:cNvPicPr/></pic:nvPicPr>\
<pic:blipFill><a:blip r:embed="{relation}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>\
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{cx}" cy="{cy}"/></a:xfrm>\
<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>\
</pic:pic></a:graphicData></a:graphic></wp:inline>"""


@dataclass(frozen=True, slots=True)
class Bitmap:
    content: bytes
    format: str
    """`png` or `jpeg`."""
    width: int
    height: int
    dpi: float

    def fitted(self, inches: float | None, widest: int, tallest: int) -> tuple[int, int]:
        """Its size on the page, in twips."""
        wanted = (inches or self.width / self.dpi) * TWIPS_AN_INCH
        width = min(wanted, widest, tallest * self.width / self.height)
        return max(1, round(width)), max(1, round(width * self.height / self.width))


def decode(content: bytes, name: str = "The picture") -> Bitmap:
    """Judged by its content alone. A photograph that was taken sideways is turned upright."""
    from PIL import Image, ImageOps

    too_large = UnreadableFile(
        f"{name} is past the limit of {limits.PICTURE_BYTES // MEGABYTE} MB "
        f"or {limits.PICTURE_PIXELS // 10**6} million pixels.",
        "Use a smaller copy.",
    )
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            pixels = image.width * image.height
            if len(content) > limits.PICTURE_BYTES or pixels > limits.PICTURE_PIXELS:
                raise too_large
            image.load()
            dpi = float(image.info.get("dpi", (0,))[0])
            dpi = dpi if 96 <= dpi <= 1200 else 96
            kind = "jpeg" if image.format in ("JPEG", "MPO") else "png"
            usual = image.format in ("PNG", "JPEG") and image.mode != "CMYK"
            if usual and image.getexif().get(_ORIENTATION, 1) == 1:
                return Bitmap(content, kind, image.width, image.height, dpi)
            upright = ImageOps.exif_transpose(image).convert("RGB" if kind == "jpeg" else "RGBA")
            converted = io.BytesIO()
            upright.save(converted, kind, quality=90)
            return Bitmap(converted.getvalue(), kind, upright.width, upright.height, dpi)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise UnreadableFile(
            f"{name} is damaged, or is not a PNG, JPEG, GIF, WebP, BMP or TIFF picture.",
            "Save it as PNG or JPEG.",
        ) from error


def drawing(relation: str, identifier: int, size: tuple[int, int], description: str) -> Element:
    cx, cy = (side * EMU_A_TWIP for side in size)
    inline = parse(_DRAWING.format(relation=relation, id=identifier, cx=cx, cy=cy, **NAMESPACES))
    inline[1].set("descr", storable(description))
    return w("r", w("drawing", inline))
