"""The gradient of each op, one module per family. Importing this package fills the table."""

import os

for _file in sorted(os.listdir(os.path.dirname(__file__))):
    if _file.endswith(".py") and not _file.startswith("_"):
        __import__(f"{__name__}.{_file.removesuffix('.py')}")
