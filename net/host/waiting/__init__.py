"""Games that wait for their players: those put aside, slow ones, and a guest's seat."""
