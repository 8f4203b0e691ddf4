"""Games from their rules alone: ready-made bots, compiled speed and exact answers."""
