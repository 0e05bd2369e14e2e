"""The pages of the manual, read as far as the tests need: blocks, tables, headings and links."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    line: int  # where its code starts
    code: str

    @property
    def file(self):
        """The name in a comment that is all of the first line, or ""."""
        comment = re.match(r"(?:#|/\*) ([\w/]+\.\w+)(?: \*/)?\n", self.code)
        return comment[1] if comment else ""


class Page:
    def __init__(self, name, text):
        self.name, self.text = name, text
        self.prose = FENCED.sub("", text)
        self.blocks = [
            Block(found[2], text.count("\n", 0, found.start(3)) + 1, textwrap.dedent(found[3]))
            for found in FENCED.finditer(text)
        ]

    def __str__(self):
        return self.name

    def rows_under(self, *titles):
        """The cells of these columns, in every table that has them all."""
        for table in re.findall(r"(?:^\|.*\n)+", self.prose, re.MULTILINE):
            header, _, *rows = (
                [cell.strip() for cell in line.split("|")] for line in table.splitlines()
            )
            if set(titles) <= set(header):
                yield from ([row[header.index(title)] for title in titles] for row in rows)

    @property
    def anchors(self):
        headings = re.findall(r"^#+ (.*)", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    @property
    def links(self):
        """The file and the anchor of each link within the repository."""
        for target in re.findall(r"\]\((?!https?:)([^)]*)\)", re.sub("`[^`]*`", "", self.prose)):
            file, _, anchor = target.partition("#")
            own = ROOT / self.name
            yield (own.parent / file).resolve() if file else own, anchor


PAGES = {
    path: Page(str(path.relative_to(ROOT)), path.read_text())
    for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
}
