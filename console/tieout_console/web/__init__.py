"""The console's server: Bottle on waitress, on a loopback port that only a token opens."""
