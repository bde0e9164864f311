"""Finding the numbers that a draft claims, and ruling on each against a verified figure."""
