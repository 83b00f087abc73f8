"""Thin FastMCP servers."""
