"""Who may connect, and the limits that they are held to."""
