"""Bytes to upright sRGB pixels, and everything that is measured on them."""
