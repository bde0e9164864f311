import json
import re
from decimal import Decimal

import pytest

from tieout.errors import InputError
from tieout.evaluation.questions import check_documents, read_questions, selected

GOOD = '{"question": "What was revenue?", "files": ["a.pdf"], "expect": "1"}'


def written(folder, text, encoding="utf-8"):
    path = folder / "questions.jsonl"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", ["{}\n{}", "\r\n{}\r\n \r\n{}\r\n", "[\n{},\n{}\n]"])
def test_a_file_is_read_however_it_was_saved(tmp_path, layout, encoding):
    other = '{"question": "收入\u2028?", "file": "b.pdf", "expect": null, "pages": [3]}'
    first, second = read_questions(written(tmp_path, layout.format(GOOD, other), encoding))
    assert (first.id, first.files, first.expect) == ("1", (tmp_path / "a.pdf",), Decimal(1))
    assert (second.id, second.files, second.expect) == ("2", (tmp_path / "b.pdf",), None)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("17.50", "17.50"),
        ("1577", "1577"),
        ("1e3", "1000"),
        ('"1,577"', "1577"),
        ('"30.8%"', "30.8"),
        ('"$(2.5)"', "-2.5"),
        ('"−0.02"', "-0.02"),
    ],
)
def test_an_expected_number_keeps_its_places(tmp_path, given, meant):
    [question] = read_questions(written(tmp_path, GOOD.replace('"1"', given)))
    assert str(question.expect) == meant


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (GOOD[:-1], "not JSON"),
        ('"What was revenue?"', '"question"'),
        (GOOD.replace("What was revenue?", " "), "empty"),
        (GOOD.replace('["a.pdf"]', "[]"), '"files"'),
        (GOOD.replace("expect", "expected"), 'no "expect"'),
        *(
            (GOOD.replace('"1"', bad), '"expect" must be')
            for bad in ('"30,8"', '"8.7 billion"', '""', "true", "NaN", "1e999")
        ),
        (json.dumps(json.loads(GOOD) | {"id": 1}), "the id '1'"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, said):
    with pytest.raises(InputError, match=f"line 3: .*{re.escape(said)}"):
        read_questions(written(tmp_path, f"{GOOD}\n\n{line}\n"))


def test_a_missing_document_is_named_with_its_line(tmp_path):
    with pytest.raises(InputError, match=r"line 1: .*a\.pdf does not exist"):
        check_documents(read_questions(written(tmp_path, GOOD)))


def test_nothing_to_ask_is_not_a_pass(tmp_path):
    with pytest.raises(InputError, match="holds no questions"):
        read_questions(written(tmp_path, "[]"))
    with pytest.raises(InputError, match="No question has the id '2'"):
        selected(read_questions(written(tmp_path, GOOD)), ["2"], None)
