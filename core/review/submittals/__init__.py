"""A submittal becomes statements, and each unit is given those that are about it."""
