"""Runs students' code where it can harm no mark but its own. docs/isolation.md describes it."""
