"""Each family's runners, beside the kernels that they launch."""
