"""`grade-class`: a whole class on one machine. It does not go to Gradescope."""
