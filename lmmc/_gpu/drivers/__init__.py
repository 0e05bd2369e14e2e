"""All that differs between CUDA and OpenCL."""
