"""The default model: a conditional random field whose potentials come from a small network, on NumPy alone."""
