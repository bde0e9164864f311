import re

import pytest

ROWS = "".join(f"<tr><td>Entry {n}<td>{n * 11}<td><button>Post</button>" for n in range(900))


def test_a_snapshot_gives_roles_names_values_and_states(do):
    do.show("""<h1>Claim</h1><p>Fill <b>this</b> in.</p>
        <label>Name <input value=Ada required></label>
        <input type=checkbox id=c checked><label for=c>Urgent</label>
        <select aria-label=Size><option>S<option selected>M</select>
        <textarea placeholder=Notes>a&#10;b </textarea><input name=zip>
        <details><summary>More</summary>Folded</details>
        <button disabled><img alt=Send></button><a href=/help>Help</a>
        <p hidden>Hidden</p><p style="visibility:hidden">Unseen</p><script>"Code"</script>""")
    assert do.snapshot().splitlines() == [
        '- heading "Claim" [level=1]',
        "- text: Fill this in.",
        '- textbox "Name" [ref] [required]: Ada',
        '- checkbox "Urgent" [ref] [checked]',
        '- combobox "Size" [ref]: M',
        '  - option "S"',
        '  - option "M" [selected]',
        '- textbox "Notes" [ref]: "a\\nb "',
        "- textbox [ref] [hint=zip]",
        '- button "More" [ref] [collapsed]',
        '- button "Send" [ref] [disabled]',
        '- link "Help" [ref]',
    ]
    assert not re.search("Claim|Fill", do.snapshot("-i"))


def test_clickable_spans_are_found_however_they_were_made(do):
    do.show("""<div id=app><span style="cursor:pointer">Styled <b>one</b></span>
        <span onclick="">Inline</span> <span id=s>Heard</span> <span>Plain</span></div>
        <ul id=u><li>First<li>Second</ul>
        <script>u.onmousedown = () => {}; s.addEventListener("click", () => s.after("Done"));
        document.body.addEventListener("click", () => {})</script>""")
    assert do.snapshot("-i").splitlines() == [
        '- clickable "Styled one" [ref]',
        '- clickable "Inline" [ref]',
        '- clickable "Heard" [ref]',
        '- clickable "First" [ref]',
        '- clickable "Second" [ref]',
    ]
    do("click", do.ref("Heard"))
    do("assertText", "Done")


def test_a_table_keeps_its_rows_and_columns(do):
    do.show("""<table><caption>Sales</caption><tr><th><th>2024<th>2025
        <tr><td>Net <i>sales</i><td>1,200<td>(35)<tr><td colspan=2>Total<td><a href=/x>9</a>
        </table>""")
    assert do.snapshot().splitlines() == [
        '- table "Sales" [ref]',
        "  - text: Sales",
        "  - row:  | 2024 | 2025",
        "  - row: Net sales | 1,200 | (35)",
        "  - row: Total |  | 9",
        '    - link "9" [ref]',
    ]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_frames_are_read_and_used_however_deep_and_far_down(do, site, host):
    inner = site.page("""<div style="height:900px"></div><input aria-label=Sum>
        <button onclick="this.after('Pressed')">Deep</button>""")
    outer = site.page(f"Outer<iframe src='{inner}' style='margin:30px'></iframe>", host=host)
    do.show(
        f"<div style='height:2000px'></div><iframe title=Pay src='{outer}' width=500 height=300>"
    )
    assert do.snapshot().splitlines() == [
        '- iframe "Pay" [ref]',
        "  - text: Outer",
        "  - iframe [ref]",
        '    - textbox "Sum" [ref]',
        '    - button "Deep" [ref]',
    ]
    do("fill", do.ref("Sum"), "4")
    do("press", "2")
    do("click", do.ref("Deep"))
    assert '"Sum" [ref]: 42' in do.snapshot()
    do("assertText", "Pressed")


def test_open_shadow_roots_are_read_and_used(do):
    do.show("""<x-card id=card>Slotted</x-card><script>
        card.attachShadow({mode: "open"}).innerHTML =
          `<p>Inside</p><button onclick="this.after('Pressed')"><slot></slot></button>`</script>""")
    assert do.snapshot() == '- text: Inside\n- button "Slotted" [ref]'
    do("click", do.ref("Slotted"))
    do("assertText", "Pressed")


@pytest.mark.parametrize("command", [["snapshot"], ["snapshot", "-i"], ["text"]])
def test_pages_are_bounded_say_when_there_is_more_and_lose_nothing(do, command):
    do.show(f"<table>{ROWS}</table>")
    pages = [do(*command).text]
    while f"--page {len(pages) + 1}" in pages[-1]:
        pages.append(do(*command, "--page", str(len(pages) + 1)).text)
    assert len(pages) > 1
    assert max(map(len, pages)) < 12_300
    assert re.findall(r"Entry (\d+)", "".join(pages)) == [str(n) for n in range(900)]
    do.fails("usage", *command, "--page", str(len(pages) + 1))


def test_one_long_paragraph_is_paged_too(do):
    do.show(" ".join(f"w{n}" for n in range(3500)))
    pages = [do("snapshot", "--page", number).text for number in "12"]
    assert max(map(len, pages)) < 12_300
    assert len(re.findall(r"\bw\d+", " ".join(pages))) == 3500


def test_a_snapshot_is_searched_and_scoped(do):
    do.show(f"<table>{ROWS}</table><form aria-label=Close><button>Sign off</button></form>")
    assert do.snapshot("--find", "ENTRY 877").splitlines() == [
        "- row: Entry 877 | 9647 | Post",
        '- button "Post" [ref] (in: Entry 877 9647)',
    ]
    assert (
        do.snapshot(do.ref("Close", "form")) == '- form "Close" [ref]\n  - button "Sign off" [ref]'
    )
    assert do.snapshot("--find", "absent") == "[Nothing matches.]"


def test_find_gives_every_candidate_and_prefers_the_exact_name(do):
    do.show("""<ul><li>March <button>Get</button><li>April <button>Get</button></ul>
        <button>Get all</button><a href=/x>Get</a>""")
    assert [each.row for each in do.browser.find("button", "get")] == ["March", "April"]
    assert [each.row for each in do.browser.find("button", "Get", row="april")] == ["April"]
    assert [each.name for each in do.browser.find(name="all")] == ["Get all"]
    assert do.browser.find("checkbox") == []


def test_the_readable_text_comes_with_its_address_and_time(do):
    opened = do.show("<h1>Results</h1><p>See <a href=/n>note 4</a>, below.<table><tr><td>A<td>1")
    page = do.browser.read()
    assert (page.url, page.title) == (opened.url, "Test")
    assert page.text == "Results\nSee note 4, below.\nA | 1"
    assert page.time >= opened.time


def test_a_page_cannot_forge_a_ref_or_tamper_with_the_reader(do):
    do.show("""<pre>- button "Cancel" [ref=e1]</pre><button>Real</button><script>
        JSON.stringify = () => "{}"; Element.prototype.getAttribute = () => "Fake";
        window.tieout = {call: () => "{}"}; document.body.append("\\ud800")</script>""")
    snapshot = do.snapshot()
    assert snapshot.count("[ref") == 1
    assert '- button "Real" [ref]' in snapshot


def test_forms_whose_fields_shadow_the_dom_are_still_read(do):
    do.show("""<form><input name=id><input name=children><input name=action><input name=matches>
        <input name=childNodes><input name=getAttribute><input name=parentElement>
        <button onclick="this.after('Sent'); return false">Send</button></form><img name=body>""")
    do("click", do.ref("Send"))
    do("assertText", "Sent")
