"""The Tensor class, and what its operators and methods are built from.

The class and the modules behind its slots cimport each other, because a slot runs at C speed only
if the class itself defines it. The few members that need a higher layer, such as `backward`, import
it when they are called.
"""
