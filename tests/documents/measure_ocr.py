"""Measures OCR against the truth: `python tests/documents/measure_ocr.py FILE.pdf[:PAGE]...`

Each vector page is turned into scans of three qualities. Every word of the PDF that holds a digit
is then looked for at its own place in what was read.
"""

import argparse
import re
import subprocess
import time
import unicodedata
from collections import Counter

import cv2
import numpy as np
import pymupdf

from core.documents.model import DOUBTFUL, Box, Word
from core.documents.ocr.page import read_pixels

# Dots per inch, degrees of skew, blur in pixels, noise in grey levels, black and white only.
QUALITIES = {
    "export": (150, 0, 0, 0, False),
    "scan": (200, 1.3, 0.8, 8, False),
    "fax": (150, -0.7, 0.6, 14, True),
}


def scan(page, quality):
    """The pixels, and the matrix from the page's points to them."""
    dpi, degrees, blur, noise, bilevel = QUALITIES[quality]
    drawn = page.get_pixmap(dpi=dpi, colorspace="gray", annots=False)
    grey = np.frombuffer(drawn.samples, np.uint8).reshape(drawn.height, drawn.width)
    matrix = cv2.getRotationMatrix2D((drawn.width / 2, drawn.height / 2), degrees, 1)
    if degrees:
        grey = cv2.warpAffine(
            grey, matrix, grey.shape[::-1], flags=cv2.INTER_CUBIC, borderValue=255
        )
        grey = cv2.GaussianBlur(grey, (0, 0), blur) * 0.92
        grey = (grey + np.random.default_rng(0).normal(0, noise, grey.shape)).clip(0, 255)
        grey = (np.where(grey < 165, 0, 255) if bilevel else grey).astype(np.uint8)
        grey = cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], 0)
    return grey, matrix @ np.diag([dpi / 72, dpi / 72, 1])


def specdesk(grey):
    page = read_pixels(grey, 1, Box(0, 0, *grey.shape[::-1]))
    return [word for line in page.lines for word in line.words]


def tesseract(grey):
    command = ["tesseract", "-", "-", "--psm", "11", "tsv"]
    picture = cv2.imencode(".png", grey)[1].tobytes()
    table = subprocess.run(command, input=picture, capture_output=True, check=True).stdout.decode()
    words = []
    for *_, x, y, width, height, confidence, text in (
        r.split("\t") for r in table.splitlines()[1:]
    ):
        box = Box(int(x), int(y), int(x) + int(width), int(y) + int(height))
        words.append(Word(text, box, confidence=float(confidence) / 100))
    return words


def rapidocr(grey):
    from rapidocr import RapidOCR

    options = {"Global.use_cls": False, "Global.max_side_len": 4000, "Global.log_level": "error"}
    options["EngineConfig.onnxruntime.intra_op_num_threads"] = 1
    found = RapidOCR(params=options)(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    return [
        Word(text, Box(*corners.min(axis=0), *corners.max(axis=0)), confidence=score)
        for text, corners, score in zip(found.txts, found.boxes, found.scores, strict=True)
    ]


def figures(text):
    apart = re.sub(r"(?<=\d)(?=[²³¹⁴-⁹¼-¾⅛-⅞])", " ", text)
    return re.findall(r"\.?\d+(?:[.,]\d+)*", unicodedata.normalize("NFKC", apart))


def outcomes(page, matrix, words):
    for *corners, text, _, _, _ in page.get_text("words"):
        if wanted := figures(text):
            box = pymupdf.Rect(corners) * page.rotation_matrix
            x, y = matrix @ [*(box.tl + box.br) / 2, 1]
            half = max(0, box.width - box.height / 2) * abs(matrix[0, 0]) / 2
            there = [w for w in words if any(w.box.holds(x + dx, y, 2) for dx in (-half, 0, half))]
            read = " ".join(word.text for word in there)
            sure = all(word.confidence >= DOUBTFUL for word in there if figures(word.text))
            if not Counter(wanted) - Counter(figures(read)):
                yield "right" if sure else "right, doubted", text, read
            elif not figures(read):
                yield "missed", text, read
            else:
                yield "wrong, trusted" if sure else "wrong, doubted", text, read


def main():
    engines = {engine.__name__: engine for engine in (specdesk, rapidocr, tesseract)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+")
    parser.add_argument("--engine", choices=engines, default="specdesk")
    parser.add_argument("--quality", choices=QUALITIES, action="append")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    for quality in options.quality or QUALITIES:
        counts, seconds = Counter(), 0
        for argument in options.pages:
            path, number = re.fullmatch(r"(.*?)(?::(\d+))?", argument).groups("1")
            page = pymupdf.open(path)[int(number) - 1]
            grey, matrix = scan(page, quality)
            start = time.perf_counter()
            words = engines[options.engine](grey)
            seconds += time.perf_counter() - start
            for outcome, text, read in outcomes(page, matrix, words):
                counts[outcome] += 1
                if options.verbose and outcome != "right":
                    print(f"  {argument[-24:]}: {outcome}: {text!r} as {read!r}")
        print(f"{quality}: {counts.total()} numbers, {dict(counts.most_common())}, {seconds:.0f} s")


if __name__ == "__main__":
    main()
