"""The tools that every run can be given."""
