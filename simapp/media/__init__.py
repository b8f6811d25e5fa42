"""Decode image files to upright sRGB pixels, and hash, measure and render them."""
