"""The engine. These modules are linked into liblmmc.so, and never imported.

The linker drops unused sections, which removes all that Cython emits for the interpreter. Cython
does not promise that, so its version is bounded, and plain C tests call every exported function.
"""
