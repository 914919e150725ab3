"""Makes cases, stubs, the handout and releases from the solution. It enters neither zip."""
