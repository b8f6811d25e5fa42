"""Decide from the pixels how two pictures relate. docs/proof.md explains the steps."""
