"""Monte Carlo search over sampled deals: the `expert` bot and reviews."""
