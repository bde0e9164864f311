"""The signed HTML report: render, seal, verify."""
