"""Figures: tied to cells, recomputed, checked apart, and matched to prose."""
