"""Markdown, which is rendered as a page and read as one."""
