"""PDFium is not thread-safe, so the reader and the verifier take turns at it."""

import threading

LOCK = threading.RLock()
