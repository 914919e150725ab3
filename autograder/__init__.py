"""The grader. For staff only."""
