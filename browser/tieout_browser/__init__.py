"""The controlled browser."""
