"""Reading exported web pages and pictures back."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree


class WebPage(HTMLParser):
    """The tags, the attributes, the text and the table rows of an HTML document."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.rows, self.headings = set(), [], [], []
        self._parts, self._start = [], 0
        self.feed(markup)
        self.text = "".join(self._parts)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th", "h2"):
            self._start = len(self._parts)

    def handle_endtag(self, tag):
        if tag in ("td", "th", "h2"):
            text = "".join(self._parts[self._start :])
            (self.headings if tag == "h2" else self.rows[-1]).append(text)

    def handle_data(self, data):
        self._parts.append(data)


def svg_texts(path):
    return [element.text for element in ElementTree.parse(path).findall(".//{*}text")]


def svg_words(path):
    """All the text, whatever the lines that it was wrapped into."""
    return " ".join(" ".join(svg_texts(path)).split())


def pdf_page(path):
    """Its width and height in points."""
    (box,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", path.read_bytes())
    return tuple(map(float, box))
