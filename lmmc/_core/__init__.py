"""The engine. These modules are linked into liblmmc.so, and never imported."""
