"""The backend of the device "meta", whose tensors have no memory. It is linked into liblmmc.so."""
