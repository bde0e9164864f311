"""Every format but PDF is read into sheets of cells, and its tables are found in those."""
