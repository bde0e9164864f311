"""The ways into Tieout."""
