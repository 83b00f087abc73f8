"""The two networks that ship inside RapidOCR: one finds text, the other reads a line of it.

They are run directly, because RapidOCR's own pipeline pads every cell to a long line, hides each
character's probability and answers in any of 18,000 characters. Nothing is ever downloaded.
"""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import onnxruntime

from utils.errors import UnreadableFile

Pixels = np.ndarray[Any, Any]

_LINE_HEIGHT = 48
_TILE = 1536
_TILE_OVERLAP = 64
_SYMBOLS = "°±÷µ²³¼½¾⅛⅜⅝⅞Øø®©™§·•≤≥≈ΔΩΦφ√✓✔□■☐☑☒●○†‡éèñöüä€£℃℉"
_SPELLINGS = {
    "μ": "µ", "℃": "°C", "℉": "°F", "（": "(", "）": ")", "，": ",", "：": ":", "；": ";",
    "％": "%", "一": "-", "−": "-", "△": "Δ", "∅": "Ø", "～": "~", "\u3000": " ",
    "×": "x", "“": '"', "”": '"', "″": '"', "‘": "'", "’": "'", "′": "'", "–": "-", "—": "-",
}  # fmt: skip


class Character(NamedTuple):
    text: str
    x: float
    """Roughly its middle, in pixels from the left of the line."""
    probability: float
    space_before: float
    """The probability of a space between it and the character before."""


@cache
def _network(kind: str) -> onnxruntime.InferenceSession:
    package = find_spec("rapidocr")
    folder = Path(package.origin).parent / "models" if package and package.origin else None
    files = sorted(folder.glob(f"*_{kind}_*.onnx")) if folder else []
    if not files:
        raise UnreadableFile(
            "Scans cannot be read, because the models of the rapidocr package are missing.",
            "Install Specdesk again.",
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "1"))
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = kind == "rec"
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(files[-1], options, providers=["CPUExecutionProvider"])


def _run(kind: str, grey: Pixels) -> Pixels:
    network = _network(kind)
    batch = np.repeat((grey.astype(np.float32) / 127.5 - 1)[None, None], 3, axis=1)
    return network.run(None, {network.get_inputs()[0].name: batch})[0][0]


def text_likelihood(grey: Pixels) -> Pixels:
    """For each pixel, from 0 to 1, whether the core of a line of text runs through it."""
    likelihood = np.zeros(grey.shape, np.float32)
    for top in range(0, grey.shape[0], _TILE):
        for left in range(0, grey.shape[1], _TILE):
            y, x = max(0, top - _TILE_OVERLAP), max(0, left - _TILE_OVERLAP)
            tile = grey[y : top + _TILE + _TILE_OVERLAP, x : left + _TILE + _TILE_OVERLAP]
            if tile.min() > 200:
                continue
            rows, columns = tile.shape
            padded = np.pad(tile, ((0, -rows % 32), (0, -columns % 32)), constant_values=255)
            found = _run("det", padded)[0, top - y : rows, left - x : columns]
            likelihood[top : top + _TILE, left : left + _TILE] = found[:_TILE, :_TILE]
    return likelihood


@cache
def _alphabet() -> tuple[Pixels, list[str], Pixels]:
    """The network's classes that we accept, our characters, and the sum from those to these.

    Character 0 is the blank between characters, and 1 the space.
    """
    listed = _network("rec").get_modelmeta().custom_metadata_map["character"]
    classes = ["", *listed.removesuffix("\n").split("\n"), " "]
    accepted = {
        index: _SPELLINGS.get(text, text)
        for index, text in enumerate(classes)
        if text.isascii() or text in _SYMBOLS or text in _SPELLINGS
    }
    characters = list(dict.fromkeys(["", " ", *accepted.values()]))
    sums = np.zeros((len(accepted), len(characters)), np.float32)
    sums[range(len(accepted)), [characters.index(text) for text in accepted.values()]] = 1
    return np.array(list(accepted)), characters, sums


def read_line(grey: Pixels, stretch: float = 1) -> list[Character]:
    """The characters of one upright line, dark on white, drawn `stretch` times as wide."""
    rows, columns = grey.shape
    width = max(16, round(columns * stretch * _LINE_HEIGHT / rows / 8) * 8)
    method = cv2.INTER_AREA if rows > _LINE_HEIGHT else cv2.INTER_CUBIC
    classes, characters, sums = _alphabet()
    steps = _run("rec", cv2.resize(grey, (width, _LINE_HEIGHT), interpolation=method))
    steps = steps[:, classes] @ sums
    best = steps.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    found = []
    last_end = 0
    for start, end in zip(starts, [*starts[1:], len(best)], strict=True):
        if (index := best[start]) > 1:
            # Where a character shares a step with the blank, only its place is in doubt.
            own = steps[start:end, index] / (1 - steps[start:end, :2].sum(axis=1)).clip(1e-6)
            present = min(1, 1.5 * steps[max(0, start - 1) : end + 1, index].sum())
            space = steps[last_end:start, 1].max(initial=0)
            x = (start + end) / 2 * columns / len(best)
            found.append(Character(characters[index], x, float(min(own.max(), present)), space))
            last_end = end
    return found
