"""Provided code for parts 5 and 6. Start with run.py: it is all that your `train` touches."""
