from Cython.Build import cythonize
from setuptools import Extension, setup

import lmmc

extension = Extension(
    "smoothing._average", ["src/smoothing/_average.pyx"], include_dirs=[lmmc.get_include()]
)
setup(ext_modules=cythonize([extension], build_dir="build", language_level=3))
