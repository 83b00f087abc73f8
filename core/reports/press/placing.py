"""Finding blank paper on a page, so that a number or a stamp hides nothing."""

import pymupdf
from pymupdf import Rect

_CELLS = 400
"""Along the page's longer side."""
_DARKNESS = bytes(0 if grey > 235 else 1 for grey in range(256))
_MARGIN = 22


class Paper:
    """The page as it is displayed, and what has been put on it since."""

    def __init__(self, page: pymupdf.Page) -> None:
        self.rect = page.rect
        self.scale = min(3.0, max(0.5, min(self.rect.width, self.rect.height) / 612))
        """Of our marks, against their size on a Letter page."""
        self._zoom = _CELLS / max(self.rect.width, self.rect.height)
        drawn = page.get_pixmap(
            matrix=pymupdf.Matrix(self._zoom, self._zoom), colorspace=pymupdf.csGRAY
        )
        samples = drawn.samples
        # A scan's paper is grey: its commonest shade is what counts as blank.
        lighter = 255 - max(range(180, 256), key=samples[::7].count)
        ink = samples.translate(bytes(_DARKNESS[min(255, grey + lighter)] for grey in range(256)))
        self._rows = [ink[y * drawn.stride :][: drawn.width] for y in range(drawn.height)]
        self._taken: list[Rect] = []

    def take(self, rect: Rect) -> Rect:
        self._taken.append(rect)
        return rect

    def ink(self, rect: Rect) -> float:
        """The share of the rectangle that is not blank; 1 or more where a mark of ours is."""
        x0, y0, x1, y1 = (
            max(0, round(edge * self._zoom)) for edge in (rect.x0, rect.y0, rect.x1, rect.y1)
        )
        covered = sum(row.count(1, x0, x1) for row in self._rows[y0:y1])
        return covered / max(1, (x1 - x0) * (y1 - y0)) + sum(map(rect.intersects, self._taken))

    def beside(self, box: Rect, width: float, height: float) -> Rect:
        """The blankest place beside the box or further along its row, or else above or below it."""
        middle = (box.y0 + box.y1 - height) / 2
        corners = [(box.x1, middle), (box.x0 - width, middle)]
        corners += [(box.x1 + step * (width + 1), middle) for step in range(1, 4)]
        # In a table these seem to mark the next row, so they come last.
        corners += [(box.x1, box.y0 - height), (box.x0, box.y0 - height), (box.x1 - width, box.y1)]
        rects = [self._inside(x, y, width, height) for x, y in corners]
        ranked = enumerate(rects)
        return self.take(min(ranked, key=lambda own: self.ink(own[1]) + 0.03 * own[0])[1])

    def blankest(self, width: float, height: float) -> Rect:
        """Of equally blank places, the lowest and furthest to the right."""
        xs, ys = (
            self._steps(room, height)
            for room in (self.rect.width - width, self.rect.height - height)
        )
        clear = Rect(-1, -1, 1, 1) * min(8, height / 6)
        rects = (Rect(x, y, x + width, y + height) for y in ys for x in xs)
        return min(rects, key=lambda rect: round(self.ink(rect + clear), 3))

    def _steps(self, room: float, height: float) -> list[float]:
        """Only a strip may go so near the edge that a printer might cut it."""
        margin = min(_MARGIN * self.scale, height / 2, max(0, room / 2))
        return [room - margin - step * (room - 2 * margin) / 48 for step in range(49)]

    def _inside(self, x: float, y: float, width: float, height: float) -> Rect:
        x, y = max(0, min(x, self.rect.width - width)), max(0, min(y, self.rect.height - height))
        return Rect(x, y, x + width, y + height)
