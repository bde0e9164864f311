"""The host: it gathers the tools and the proposer, sets the terms, and drives the run."""
