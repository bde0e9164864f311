"""Working out what each number in a draft claims, so that the host can hold it to a figure."""
