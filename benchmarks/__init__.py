"""Measurements. docs/measurements.md has the figures and the commands."""
