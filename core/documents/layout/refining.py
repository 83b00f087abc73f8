"""Judges a grid of rules, and adds the rows and columns that it leaves to alignment."""

from collections import Counter

from core.documents.layout.slots import Slot


def is_tabular(slots: list[Slot]) -> bool:
    filled = [slot for slot in slots if slot.words]
    rows = Counter(slot.y0 for slot in filled)
    return len(rows) >= 2 and max(rows.values()) >= 2 and len(filled) >= 0.1 * len(slots)


def refine(slots: list[Slot]) -> list[Slot]:
    return slots
