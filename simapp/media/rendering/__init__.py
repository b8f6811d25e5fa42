"""Render design files, which are SVG, PDF and Illustrator's AI, to pixels in worker processes."""
