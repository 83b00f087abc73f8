"""Answers in the shapes of arXiv and Semantic Scholar, for the server on loopback to give."""

from urllib.parse import parse_qs, urlsplit

ARXIV, SCHOLAR = "/arxiv", "/scholar/paper/search"
HTML = {"content_type": "text/html"}


def entry(number, summary="An abstract.", title=None):
    return f"""<entry><id>http://arxiv.example/abs/2401.0000{number}v1</id>
    <title>{title or f"Paper {number}"}</title><summary> {summary}\n </summary>
    <published>2024-01-05T00:00:00Z</published>
    <author><name>Ada Verne</name></author><author><name>Bo Lind</name></author>
    <link title="pdf" href="http://arxiv.example/pdf/{number}"/><x:doi>10.1/x{number}</x:doi>
    </entry>"""


def feed(*entries, total=None):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
    <feed xmlns="http://www.w3.org/2005/Atom" xmlns:x="http://arxiv.org/schemas/atom"
      xmlns:o="http://a9.com/-/spec/opensearch/1.1/">
    <o:totalResults>{len(entries) if total is None else total}</o:totalResults>
    {"".join(entries)}</feed>""".encode()


def paper(number, abstract="An abstract."):
    row = {"title": f"Study {number}", "url": f"https://scholar.example/{number}", "year": 2021}
    return row | {"abstract": abstract, "authors": [{"name": "Cy Moor"}], "externalIds": None}


def asked(site, path):
    """The parameters of each request for this path."""
    targets = (urlsplit(request.target) for request in site.requests)
    return [
        {name: value for name, (value,) in parse_qs(target.query).items()}
        for target in targets
        if target.path == path
    ]
