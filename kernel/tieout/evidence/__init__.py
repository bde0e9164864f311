"""Source documents, read into one model of pages, lines and tables."""
