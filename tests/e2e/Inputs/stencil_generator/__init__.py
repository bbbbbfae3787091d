"""Writes random stencil programs that are valid and well conditioned."""
