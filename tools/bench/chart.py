"""Draws docs/performance.svg from the tables in docs/performance.md."""

import html
import math
import re
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/performance.md"
ROW = re.compile(r"^\| (.+?) \|[^|]+\|[^|]+\) \| ([\d.]+) \| ([\d.]+)(, \*\*short)?", re.MULTILINE)
TICKS = (0.5, 1, 2, 4, 8, 16)
WIDTH, LEFT, TOP, LINE, OCTAVE = 800, 330, 50, 14, 76
MET, SHORT = "#2a6fb0", "#d9730d"


def x_of(ratio: float) -> float:
    return round(LEFT + OCTAVE * math.log2(ratio / TICKS[0]), 1)


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{html.escape(words)}</text>'


def line(x: float, y: float, path: str, colour: str, width: int) -> str:
    return f'<path d="M{x} {y}{path}" stroke="{colour}" stroke-width="{width}"/>'


def shapes(page: str) -> Iterator[str]:
    rows = ROW.findall(page)
    height = TOP + LINE * (len(rows) + 1)
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
    yield 'font-family="sans-serif" font-size="11"><rect width="100%" height="100%" fill="white"/>'
    title = "lmmc's speed over its peer's. A tick is the target; orange falls short of it."
    yield text(WIDTH / 2, 18, title, "middle")
    for tick in TICKS:
        yield line(x_of(tick), TOP - 4, f"V{height - 8}", "black" if tick == 1 else "#ddd", 1)
        yield text(x_of(tick), TOP - 8, f"{tick}×", "middle")
    for i, (name, ratio, target, is_short) in enumerate(rows):
        y = TOP + LINE * i + LINE // 2
        yield text(LEFT - 8, y + 4, name, "end")
        yield line(x_of(1), y, f"H{x_of(float(ratio))}", SHORT if is_short else MET, 9)
        yield line(x_of(float(target)), y - 6, "v12", "black", 2)
    yield "</svg>\n"


if __name__ == "__main__":
    PAGE.with_suffix(".svg").write_text("\n".join(shapes(PAGE.read_text())))
