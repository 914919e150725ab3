"""The reference solution. For staff only."""
