"""The file formats. This package is imported on first use."""
