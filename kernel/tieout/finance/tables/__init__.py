"""Questions about tables that are not primary statements, answered by row and column label."""
