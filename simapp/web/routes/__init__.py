"""The routes that the page calls, named after the feature packages. They may change with any release.

Files are named by their id, and pictures by their SHA-256.
"""
