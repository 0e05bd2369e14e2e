"""Files and text. Whatever is read from a file is untrusted."""
