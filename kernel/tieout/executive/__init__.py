"""The executive: host code that sits between a run's log and the model in its seat."""
