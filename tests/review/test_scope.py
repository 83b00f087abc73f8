"""Which articles of a section bind a product, from the examples in scope.txt.

`# equipment | section title` starts a section, and the next line lists its articles. Each line
after that is a submittal's title and the places of the articles that bind it.
"""

from pathlib import Path

import pytest

from tests.review.builders import review


def examples():
    text = Path(__file__).with_name("scope.txt").read_text(encoding="utf-8")
    for block in text.split("# ")[1:]:
        head, articles, *products = block.strip().splitlines()
        for product in products:
            title, _, places = product.partition(" >> ")
            yield *head.split(" | "), articles.split(" | "), title, set(map(int, places.split()))


def binding(equipment, section, articles, title):
    body = "\n".join(
        f"2.{place} {heading.upper()}\nA. Provide a brass widget."
        for place, heading in enumerate(articles, 1)
    )
    spec = f"SECTION 230000 - {section.upper()}\nPART 2 - PRODUCTS\n{body}\nEND OF SECTION"
    result = review(None, f"# {title}\nModel: AX-100\nWeight: 90 lb", spec, equipment)
    bound = (f.spec.label for f in result.findings if f.spec and f.status != "not_applicable")
    return {int(label.split(".")[1]) for label in bound}


@pytest.mark.parametrize("example", list(examples()), ids=lambda example: example[3])
def test_only_the_articles_on_this_kind_of_product_bind(example):
    assert binding(*example[:4]) == example[4]
