"""Boards, which are named and ordered collections of pictures, and their export."""
