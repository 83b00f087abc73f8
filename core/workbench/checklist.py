"""What only the eye can check, each with the pages to look at."""

import re
from collections.abc import Iterator, Sequence

from core.review.model import Evidence, Finding
from core.workbench.knowledge import Lines, is_title, knowledge

_MOST_PAGES = 6


def checklist(
    families: Sequence[str], findings: Sequence[Finding], lines: Lines
) -> Iterator[Finding]:
    known = knowledge("checklist")
    drawings = [place for place in lines.matching(known["drawing"]) if is_title(place.quote)]
    sides = (
        side for f in findings if f.status != "not_applicable" for side in (f.schedule, f.spec)
    )
    asked = {f"{side.label} {side.value}".lower(): side for side in sides if side}
    scheduled = {id(finding.schedule) for finding in findings}
    for item in known["items"]:
        if not any(
            f in item.get("families", [f]) and f not in item.get("not_for", ()) for f in families
        ):
            continue
        named = list(lines.matching(item["shown"]))
        drawn = {(place.file, place.page) for place in drawings}
        named.sort(key=lambda p: (not is_title(p.quote), (p.file, p.page) not in drawn))
        titled = [place for place in named if is_title(place.quote)]
        places = _one_a_page([*titled, *(drawings if item.get("on_drawings") else []), *named])
        cue = re.compile(item.get("asked", "$^"))
        required = next((side for text, side in asked.items() if cue.search(text)), None)
        yield Finding(
            "",
            None,
            item["name"],
            "review" if places else "not_shown",
            item["look"] if places else f"{item['look']} No page was found that shows it.",
            schedule=required if id(required) in scheduled else None,
            spec=required if id(required) not in scheduled else None,
            submitted=next(iter(places), None),
            see_also=places[1:],
        )


def _one_a_page(places: Sequence[Evidence]) -> list[Evidence]:
    pages: dict[tuple[str, int | None], Evidence] = {}
    for place in places:
        pages.setdefault((place.file, place.page), place)
    return list(pages.values())[:_MOST_PAGES]
