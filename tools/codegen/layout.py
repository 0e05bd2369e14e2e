"""Keeps generated Cython within the line length."""

import re
import textwrap

WIDTH = 100


def fitted(line: str) -> str:
    """Breaks a long signature or call at its commas, under a hanging indent."""
    if len(line) <= WIDTH or "(" not in line:
        return line
    head, _, rest = line.partition("(")
    indent = " " * (len(line) - len(line.lstrip()) + 8)
    glued = re.sub(r"(?<!,) ", "\0", rest)
    wrapped = textwrap.fill(glued, WIDTH, initial_indent=indent, subsequent_indent=indent)
    return f"{head}(\n" + wrapped.replace("\0", " ")
