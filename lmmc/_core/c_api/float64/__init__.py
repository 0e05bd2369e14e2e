"""The LMMC maths library's float64 structs."""
