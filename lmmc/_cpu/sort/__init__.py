"""Sorting, selecting, searching and counting.

Elements are read as 64-bit keys that keep their order, so one radix sort serves every dtype and
both directions. It is native because NumPy's argsort takes five times as long. Its scratch is two
or three int64 for each element of a row.
"""
