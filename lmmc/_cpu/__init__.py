"""The CPU's backend. Its modules are linked into liblmmc.so, and are never imported."""
