from Cython.Build import cythonize
from setuptools import Extension, setup

import lmmc

extension = Extension(
    "smoothing._average", ["src/smoothing/_average.pyx"], include_dirs=[lmmc.get_include()]
)
# Without this, importing the module would turn a free-threaded Python's GIL back on.
directives = {"freethreading_compatible": True}
setup(ext_modules=cythonize([extension], build_dir="build", compiler_directives=directives))
