import re
import socket

import pytest

from tieout_browser import BrowserError


def test_a_form_is_filled_and_sent(do, site):
    thanks = site.page("Thanks", delay=0.2)
    do.show(f"""<form method=post action="{thanks}"><input name=who title=Who value=old>
        <input name=day type=date title=Day><textarea name=why title=Why></textarea>
        <select name=size title=Size><option>S<option value=l>Large</select>
        <label><input type=checkbox name=a hidden> Agree</label>
        <label><input type=checkbox name=b checked> Mail</label><button>Send</button></form>""")
    do("fill", do.ref("Who"), "-张")
    do("type", do.ref("Who"), "x")
    do("fill", do.ref("Day"), "2025-03-31")
    do("fill", do.ref("Why"), "a\nb")
    do("select", do.ref("Size"), "Large")
    do("check", do.ref("Agree"))
    assert "already" in do("check", do.ref("Agree")).text
    do("uncheck", do.ref("Mail"))
    reply = do("press", do.ref("Who"), "Enter")
    assert (reply.url, [each.kind for each in reply.events]) == (thanks, ["navigation"])
    sent = [body for method, _, body in site.requests if method == "POST"][-1]
    assert sent == b"who=-%E5%BC%A0x&day=2025-03-31&why=a%0D%0Ab&size=l&a=on"


def test_what_a_control_cannot_take_is_explained(do):
    do.show("""<input type=date title=Day><input maxlength=2 title=Short><button>Send</button>
        <select title=Size><option>S<option disabled>M</select>
        <input type=checkbox title=Stuck onclick="return false">""")
    do.fails("unsuitable", "fill", do.ref("Day"), "31/03/2025")
    do.fails("unsuitable", "fill", do.ref("Send"), "x")
    do.fails("unsuitable", "check", do.ref("Send"))
    do.fails("unsuitable", "check", do.ref("Stuck"))
    do.fails("disabled", "select", do.ref("Size"), "M")
    do.fails("usage", "press", "Nonsense")
    assert '"S", "M"' in do.fails("unsuitable", "select", do.ref("Size"), "XL").message
    assert "shortened" in do("fill", do.ref("Short"), "long").text


def test_an_editable_region_is_filled_and_cleared(do):
    do.show("<div contenteditable aria-label=Memo>Old <b>text</b></div>")
    memo = do.ref("Memo")
    do("fill", memo, "New")
    assert do.text() == "New"
    do("fill", memo, "")
    assert do.text() == ""


def test_a_click_waits_for_the_data_that_it_asked_for(do, site):
    data = site.file("data", b"Loaded", "text/plain", delay=0.3)
    load = f"fetch('{data}').then(r => r.text()).then(text => this.after(text))"
    do.show(f'<button onclick="{load}">Load</button>')
    do("click", do.ref("Load"))
    do("assertText", "Loaded")


def test_links_and_back_say_where_they_led(do, site):
    missing = site.page("Gone", status=404)
    first = do.show(f"""<a href="{missing}">Next</a> <a href=#end>End</a>
        <button onclick="history.pushState(0, '', '?step=2')">Step</button>""").url
    assert do("click", do.ref("End")).url == f"{first}#end"
    assert do("back").url == first
    assert f"Now at {first}?step=2" in do("click", do.ref("Step")).text
    assert "HTTP 404" in do("click", do.ref("Next")).text
    assert do("back").url == f"{first}?step=2"


def test_a_server_that_is_down_is_named(do):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        do.browser.allow(host)
        assert "refused" in do.fails("unreachable", "open", f"http://{host}/").message
    do.fails("no_page", "assertUrl", host)


def test_a_failed_secure_connection_is_explained(do, site):
    do.show(f"<a href=https://127.0.0.1:{site.port}/>Secure</a>")
    reply = do.fails("unreachable", "click", do.ref("Secure"))
    assert ("ERR_SSL" in reply.message, reply.blocked) == (True, ())
    do("back")


def test_a_sandbox_without_scripts_is_usable(do):
    do.show("<iframe sandbox srcdoc='<input type=checkbox title=Agree>'></iframe>")
    do("check", do.ref("Agree"))
    assert "[checked]" in do.snapshot()
    do.show("Sandboxed", Content_Security_Policy="sandbox")
    assert do.text() == "Sandboxed"


def test_a_tab_that_another_sites_frame_opens_is_followed(do, site):
    url = site.page("Terms")
    frame = site.page(f"<a target=_blank href={url}>Read</a>", host="localhost")
    do.show(f"<iframe src={frame}></iframe>")
    assert do("click", do.ref("Read")).url == url


def test_a_dialog_is_reported_and_agreed_to_only_when_asked(do):
    do.show("""<button onclick="this.after(confirm('Delete it?'))">Delete</button>
        <button onclick="alert('Hello'); this.after(prompt('Why?'))">Ask</button>""")
    assert re.search(r'"Delete it\?" dismissed', do("click", do.ref("Delete")).text)
    do("click", do.ref("Delete"), "--accept")
    reply = do("click", do.ref("Ask"), "--answer", "Because")
    assert [each.kind for each in reply.events] == ["dialog", "dialog"]
    assert re.search("truefalse.*Because", do.text())


def test_tabs_are_opened_listed_switched_and_closed(do, site):
    first, second = do.show("First").url, site.page("Second")
    listed = do("tab", "new", second).text
    names = re.findall(r"- (t\d+)", listed)
    assert f"{names[1]} [current]: {second}" in listed
    assert do("tab", names[0]).url == first
    assert do("tab", "close").url == second
    do.fails("usage", "tab", names[0])


def test_scrolling_and_hovering_reach_the_page(do):
    do.show("""<style>#m{display:none} :hover + #m{display:block}</style><button>Menu</button>
        <p id=m>Shown</p><div style="height:3000px"></div>
        <script>onscroll = () => document.title = scrollY</script>""")
    do("scroll", "down", "500")
    assert do.browser.read().title == "500"
    assert do("scroll", "top").text.startswith("Scrolled to 0 of")
    do("hover", do.ref("Menu"))
    do("assertText", "Shown")


def test_waits_and_assertions_hold_or_say_why_not(do, site):
    url = do.show("""<p id=p>Working</p><input title=Sum value=42><button onclick="setTimeout(
        () => { p.innerText = 'Ready'; location.hash = 'done' }, 150)">Go</button>""").url
    assert "Working" in do.fails("assertion", "assertText", "Ready").message
    assert "Ready" in do.fails("timeout", "wait", "Ready", "--timeout", "250").message
    do("click", do.ref("Go"))
    do("wait", "--url", "*#done")
    do("wait", "--gone", "Working")
    do("assertText", do.ref("Sum"), "42")
    do("assertUrl", url)
    do.fails("assertion", "assertUrl", site.origin)
    do.fails("assertion", "assertUrl", "*/other")
    do.fails("usage", "assertText", " ")


def test_a_preview_names_the_target_and_its_effect_and_does_nothing(do, site):
    url = do.show("""<table><tr><td>Claim 4<td><button onclick="this.after('Paid')">Pay</button>
        </table><a href=/next>Next</a>
        <form action=/in><input type=password title=Password autofocus></form>""").url
    preview = do.browser.preview
    paying = preview(["click", do.ref("Pay")])
    assert (paying.effect, paying.url, paying.target.role) == ("submits", url, "button")
    assert paying.summary == 'click button "Pay" in "Claim 4"'
    following = preview(["click", do.ref("Next")])
    assert (following.effect, following.destination) == ("submits", f"{site.origin}/next")
    typing = preview(["fill", do.ref("Password"), "typed-password"])
    assert typing.reveals_password
    assert "typed-password" not in typing.model_dump_json()
    do("click", do.ref("Password"))
    assert preview(["press", "Enter"]).destination == f"{site.origin}/in"
    assert preview(["open", url]).effect == "navigates"
    for args in (["snapshot"], ["screenshot"], ["wait", "x"], ["assertText", "x"], ["tab"]):
        assert preview(args).effect == "repeatable"
    with pytest.raises(BrowserError, match="no snapshot"):
        preview(["click", "@e99999999"])
    assert "Paid" not in do.text()
