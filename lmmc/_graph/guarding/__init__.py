"""Watching the Python code of a trace, to learn when its graph may be used again.

hook.pyx stops before each instruction, and the Observer sees its operands. Each read from outside
the call becomes a guard. A write to the outside ends the trace before it happens, and so does
native code that purity.py does not list. So a trace changes nothing, and the eager call can always
take its place.

The operands come from CPython's private frames (frames.h), at depths that bytecode.py works out.
Check both with each new version. An instruction that bytecode.py does not know makes the call run
eagerly.
"""
