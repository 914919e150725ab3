"""Provided code: the checks. You need not read it.

A check has two halves. `observe` runs your function on a case and returns plain data; `judge` compares
that data with what the case stores. `pytest` runs both here. The grader runs the first in a sandbox.
"""
