"""The gradient of each op, one module per family. Importing this package fills the table."""

from pkgutil import walk_packages

for _module in walk_packages(__path__, f"{__name__}."):
    __import__(_module.name)
