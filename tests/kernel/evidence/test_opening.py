"""A file that cannot be read is refused with a sentence that names it and the cause."""

import io

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from kernel.evidence.press import opened, press
from tieout.errors import InputError
from tieout.evidence.pdf import MAX_PAGES, check

PAGE = "Net sales | 9,480 | 8,215"
WHOLE = press(PAGE, PAGE)


def scanned():
    out = io.BytesIO()
    Image.new("L", (200, 260), "white").save(out, "PDF")
    return out.getvalue()


def with_blank_pages(count):
    out = io.BytesIO()
    with pypdfium2.PdfDocument(press(PAGE)) as pdf:
        for _ in range(count):
            pdf.new_page(612, 792).close()
        pdf.save(out)
    return out.getvalue()


BAD = {
    "is empty": b"",
    "is not a PDF": b"<html>Not found</html>",
    "is truncated": WHOLE[: len(WHOLE) // 2],
    "is damaged": b"%PDF-1.7\nnothing more\n%%EOF",
    "is password-protected": press(PAGE, password="secret"),
    "has no text layer": scanned(),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_by_name_and_cause(cause):
    with pytest.raises(InputError, match=rf"^annual\.pdf {cause}.*\. \w.*\.$"):
        check(BAD[cause], "annual.pdf")


def test_a_file_cut_inside_a_later_revision_is_truncated():
    with pytest.raises(InputError, match="is truncated"):
        check(WHOLE + b"12 0 obj\n<< /Type /Pa", "annual.pdf")


def test_the_page_limit_is_stated_and_exact():
    check(with_blank_pages(MAX_PAGES - 1), "long.pdf")
    with pytest.raises(InputError, match=r"long\.pdf has 3,001 pages, and the limit is 3,000"):
        check(with_blank_pages(MAX_PAGES), "long.pdf")


@pytest.mark.parametrize(
    "data",
    [press(PAGE, password=StandardEncryption("", "owner", canModify=0)), WHOLE + b"\0" * 5000],
    ids=["locked against editing", "padded"],
)
def test_a_file_that_any_viewer_opens_is_read(data):
    check(data, "annual.pdf")
    assert opened(data).pages[0] == "Net sales 9,480 8,215"


def test_a_page_beyond_the_last_is_refused():
    with pytest.raises(InputError, match="no page 3: the pages run from 1 to 2"):
        opened(WHOLE).tables(3)
