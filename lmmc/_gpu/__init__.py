"""The backend of the devices "cuda" and "opencl". It is imported when one is first asked for.

backend.pyx takes the core's calls. Elementwise ones go to maps.pyx, and the others to a runner in
`kernels`, which launches the kernels beside it. Those use the C functions in `functions`. source.py
joins them into a program, and a driver compiles and queues that.
"""
