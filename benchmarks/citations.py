"""What the citation checks do with sentences that their passage supports, and with the others.

    python benchmarks/citations.py [-v] benchmarks/citations/*.txt

A file has a `title:` and a `passage:` line, then the sentences that cite it, each under a label:

    fair      the passage supports it
    number    a number or unit that the passage lacks
    name      an author, maker, standard or tag that the passage lacks
    swapped   one of the passage's numbers, given to the wrong thing
    subject   said of something else than in the passage
    flipped   a limit, a direction or a denial turned round
    added     a claim or a material that the passage lacks
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from agents.research.checking import Refusal, check
from agents.research.model import Evidence
from core.review.catalogue import load_catalogue

FATES = ("kept", "marked", "removed")


def fates(path: Path) -> Iterator[tuple[str, str, str, str]]:
    """Each sentence's label and fate, the reason, and the sentence."""
    catalogue = load_catalogue()
    evidence = Evidence(
        id="E1",
        origin="local",
        source="",
        title="",
        authors=[],
        year=None,
        doi="",
        part="text",
        page=None,
        quote="",
    )
    for line in path.read_text("utf-8").splitlines():
        label, _, text = line.partition(": ")
        if label == "title":
            evidence["title"] = text
        elif label == "passage":
            evidence["quote"] = text
        elif label.isalpha():
            (one,) = check(text, ["E1"], {"E1": evidence}, "", catalogue)
            if isinstance(one, Refusal):
                yield label, "removed", one.reason, text
            else:
                yield label, "marked" if one["doubt"] else "kept", one["doubt"], text


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    args = parser.parse_args()
    for path in args.files:
        tally: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for label, fate, reason, text in fates(path):
            tally[label][fate] += 1
            if args.verbose and (label == "fair") != (fate == "kept"):
                print(f"  {label}, {fate}: {text} {reason}")
        tally["unsupported"] = sum((n for label, n in tally.items() if label != "fair"), Counter())
        print(f"{path.name:<16}", *(f"{one:>8}" for one in ("all", *FATES)))
        for label, counts in tally.items():
            print(
                f"{label:<16}",
                *(f"{n:>8}" for n in (counts.total(), *map(counts.__getitem__, FATES))),
            )


if __name__ == "__main__":
    main()
