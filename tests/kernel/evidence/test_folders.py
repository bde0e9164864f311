import shutil

import pytest

import tieout
from tieout.errors import InputError
from tieout.evidence import folders
from tieout.evidence.library import Library
from tieout.evidence.search import search
from tieout.evidence.sources import take_in
from tieout.finance import sample
from tieout.ledger.home import Home
from tieout.ledger.record import digest
from tieout.ledger.terms import Source


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "client" / "earlier").mkdir(parents=True)
    for file in sample.FILES:
        shutil.copy(file, path if "2024" in file.name else path.parent)
    return path.parent


def test_a_folder_gives_its_documents_and_nothing_else(folder, tmp_path, issued):
    (tmp_path / "private.txt").write_text("Not granted")
    (folder / "link.txt").symlink_to(tmp_path / "private.txt")
    (folder / "loop").symlink_to(tmp_path)
    for name in (".hidden.txt", "~$memo.docx", "photo.jpg", "report.html.dsse.json"):
        (folder / name).write_text(name)
    shutil.copy(issued.report, folder)
    shutil.copy(sample.FILES[0], folder / "zz copy.pdf")
    assert sorted(take_in([folder])) == sorted(file.name for file in sample.FILES)


def test_a_damaged_document_in_a_folder_is_passed_over_on_the_record(folder):
    (folder / "cut.pdf").write_bytes(sample.FILES[0].read_bytes()[:-900])
    (folder / "blank.csv").touch()
    result = tieout.ask(sample.QUESTION, folder)
    assert result.figures[0].value == "-2.50"
    assert result.passed_over[0] == "blank.csv is empty."
    assert "cut.pdf is truncated" in result.passed_over[1]


def test_a_folder_past_the_limit_is_refused_unread(folder, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FILES", 2)
    with pytest.raises(InputError, match="limit of 2 documents"):
        take_in([folder])


def test_a_second_search_needs_only_the_indexes():
    texts = {f"{n}.txt": f"Plant {n} was idle.".encode() for n in range(3)}
    texts["zh.txt"] = "本年度光学玻\n璃的采购价格上涨。".encode()
    sources = {
        name: Source(name=name, sha256=digest(data), size=len(data), media_type="text/plain")
        for name, data in texts.items()
    }
    with Home() as home:
        for data in texts.values():
            home.store.blobs.put(digest(data), data)
        assert len(search(Library(home, sources), sources, "idle plants", 8)) == 3
        home.store.blobs.keep_only(())
        [hit] = search(Library(home, sources), sources, "玻璃成本", 8)
    assert (hit.document, hit.text) == ("zh.txt", texts["zh.txt"].decode())
