"""Answering a question from sources, with citations that code has checked."""
