"""Proposers: whatever suggests the next step of a run."""
