"""A Review becomes the files that an engineer sends on."""
