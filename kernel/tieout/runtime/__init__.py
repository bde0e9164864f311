"""A run as a fold over its events, and the loop that extends it."""
