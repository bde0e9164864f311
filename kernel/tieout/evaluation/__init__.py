"""Measuring proposers on questions with known answers, and turning runs into training data."""
