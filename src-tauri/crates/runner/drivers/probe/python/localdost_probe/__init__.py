"""Finds inputs for which two checkouts of a Python project behave differently."""
