"""The parts of the rulebook, each as functions that change a position."""
