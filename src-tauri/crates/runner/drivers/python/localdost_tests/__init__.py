"""Runs a checkout's tests, and tells localdost of each result."""
