"""lmmc has the `torch` names that most of transformers' model files use."""

import ast
import functools
import importlib.util
import pkgutil
import re
from collections import Counter
from pathlib import Path

import pytest

pytestmark = pytest.mark.peers

# Parsing only the imports, and not the whole of each file, is ten times quicker.
IMPORT = re.compile(r"^ *(import torch\b.*|from torch\b\S* import (?:\([^)]*\)|.*))", re.MULTILINE)
PROSE = re.compile(r'""".*?"""|"[^"\n]*"|#[^\n]*', re.DOTALL)


def names_in(source):
    code, meanings, names = PROSE.sub("", source), {}, set()
    for statement in ast.parse("\n".join(IMPORT.findall(code))).body:
        for alias in statement.names:
            is_from = isinstance(statement, ast.ImportFrom)
            names.add(name := f"{statement.module}.{alias.name}" if is_from else alias.name)
            meanings[alias.asname or alias.name] = name
    for word, meaning in ({"torch": "torch"} | meanings).items():
        uses = re.findall(rf"{word}(?<![\w.]{word})((?:\.\w+)+)", code)
        names |= {meaning + rest for rest in uses}
    return {name for name in names if "._" not in name}


@functools.cache
def is_missing(name):
    try:
        pkgutil.resolve_name(name.replace("torch", "lmmc", 1))
    except (AttributeError, ImportError):
        return True
    return False


def test_names_are_followed_through_imports():
    source = (
        "import torch.nn.functional as F\nfrom torch import nn\nF.relu(nn.GELU, x.nn.no)  # F.no"
    )
    expected = {"nn", "nn.GELU", "nn.functional", "nn.functional.relu"}
    assert names_in(source) == {f"torch.{name}" for name in expected}


def test_nine_files_in_ten_lack_nothing():
    package = Path(importlib.util.find_spec("transformers").origin).parent
    files = package.glob("models/*/modeling_*.py")
    missing = [set(filter(is_missing, names_in(file.read_text()))) for file in files]
    assert len(missing) > 300
    assert missing.count(set()) >= 0.9 * len(missing), Counter(n for m in missing for n in m)
