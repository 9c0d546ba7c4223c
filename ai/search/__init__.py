"""Monte Carlo search over sampled deals. It is compiled with the rules."""
