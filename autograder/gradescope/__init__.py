"""What runs on Gradescope itself: its two scripts, and the entry point that they start."""
