"""Plumbing: settings, logging, errors and limits."""
