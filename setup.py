import sys

from setuptools import setup

sys.path.insert(0, "tools")
from native_build import EXTENSIONS, BuildNative

if __name__ == "__main__":  # from Python 3.14, each of Cython's workers imports this file
    setup(ext_modules=EXTENSIONS, cmdclass={"build_ext": BuildNative})
