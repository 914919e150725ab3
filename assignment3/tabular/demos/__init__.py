"""The lectures' figures, drawn from the student's own functions."""

# Each demo's module, and the questions that it needs.
DEMOS = {
    "gridworld": ("sweeps", ("1.2",)),
    "improvement": ("sweeps", ("1.2", "1.3")),
    "corridor": ("sweeps", ("1.4",)),
    "chain": ("sweeps", ("1.4",)),
    "exploration": ("control", ("2.1", "2.2", "2.3", "2.4")),
    "no-exploration": ("control", ("2.2", "2.4", "3.1", "3.3")),
    "cliff": ("control", ("2.2", "2.4", "3.1", "3.2", "3.3", "3.4")),
    "fitted": ("approximation", ("2.2", "2.4", "3.3", "4.1")),
    "divergence": ("approximation", ("4.1",)),
}
