"""How people find each other: invitations, offers of a game together, and what has happened lately."""
