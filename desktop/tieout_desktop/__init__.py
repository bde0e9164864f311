"""The desktop app: a native window around the console. Everything here is internal."""
