"""Servers as the command line starts them: with the tools that run agents or jobs."""
