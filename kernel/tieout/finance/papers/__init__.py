"""Working papers: the credit review, and footing and cross-checking the statements."""
