"""Financial statements, and the built-in analyst that answers questions from them."""
