"""Monte Carlo search over sampled deals, and the `expert` bot."""
