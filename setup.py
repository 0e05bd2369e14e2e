import sys

from setuptools import setup

sys.path.insert(0, "tools")
from native_build import EXTENSIONS, BuildNative

setup(ext_modules=EXTENSIONS, cmdclass={"build_ext": BuildNative})
