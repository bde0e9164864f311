"""Words and their boxes from a picture of a page. For a scan, this stands where PDFium does."""
