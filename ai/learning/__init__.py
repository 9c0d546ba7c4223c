"""Games as arrays, and environments for reinforcement learning."""
