"""What is stored for good: events, their chain, blobs and keys."""
