"""The demonstration: one task, played under different policies and faults."""
