"""One solver for each MiniWoB task. A solver sees only replies, and acts only by commands."""

import json
import re
from dataclasses import dataclass
from datetime import datetime

SOLVERS = {}
_CONTROL = re.compile(r'- (\w+)(?: "(.*?)")? \[ref=(e\d+)\]((?: \[.*?\])*)(?:: (.*))?$')


@dataclass
class Control:
    role: str
    name: str
    ref: str
    states: str
    value: str


class Task:
    def __init__(self, browser):
        self._browser = browser
        self.asked = self.lines()[0].removeprefix("- text: ")
        self.quoted = re.findall(r'"(.*?)"', self.asked)

    def do(self, *args):
        reply = self._browser.run(
            [each.ref if isinstance(each, Control) else each for each in args]
        )
        if not reply.ok:
            raise LookupError(reply.message)
        return reply.text

    def lines(self):
        return self.do("snapshot").splitlines()

    def all(self, role=None, name=None):
        found = (_CONTROL.search(line) for line in self.lines())
        controls = [Control(*(part or "" for part in each.groups())) for each in found if each]
        return [
            each for each in controls if role in (None, each.role) and name in (None, each.name)
        ]

    def click(self, role, name):
        self.do("click", self.all(role, name)[0])

    def part(self, pattern):
        return re.search(pattern, self.asked)[1]

    def rows(self):
        return dict(re.findall(r"- row: (.*) \| (.*)", self.do("snapshot")))

    def submit(self):
        self.click("button", "Submit")

    def answer(self, text):
        self.do("fill", self.all("textbox")[-1], str(text))
        self.submit()


def solves(*names):
    def register(solver):
        SOLVERS.update(dict.fromkeys(names, solver))
        return solver

    return register


@solves("click-link")
def link(task):
    task.click("clickable", task.quoted[0])


@solves("click-tab-2", "click-tab-2-easy", "click-tab-2-hard")
def link_in_a_tab(task):
    for tab in [None, *task.all("tab")]:
        if tab:
            task.do("click", tab)
        if found := task.all("clickable", task.quoted[0]):
            return task.do("click", found[0])
    return None


@solves("copy-paste", "copy-paste-2")
def copy(task):
    place = re.search(r"(\d)\w\w text area", task.asked)
    boxes = task.all("textbox")
    value = [each.value for each in boxes if each.value][int(place[1]) - 1 if place else 0]
    empty = next(each for each in boxes if not each.value)
    task.do("fill", empty, json.loads(value) if value.startswith('"') else value)
    task.submit()


@solves("click-test")
def only_button(task):
    task.click("button", None)


@solves("click-test-2", "click-button-sequence")
def buttons_in_order(task):
    for name in re.findall("ONE|TWO", task.asked):
        task.click("button", name)


@solves("click-button")
def button(task):
    task.click("button", task.quoted[0])


@solves("click-dialog", "click-dialog-2")
def dialog(task):
    task.click("button", task.quoted[0].replace("x", "Close"))


@solves("click-tab")
def tab(task):
    task.click("tab", task.part(r"(Tab #\d)"))


@solves("click-checkboxes", "click-checkboxes-large", "click-checkboxes-transfer", "click-option")
def tick(task):
    wanted = task.part("Select (.*) and click Submit").split(", ")
    for box in task.all("checkbox") + task.all("radio"):
        if box.name in wanted:
            task.do("check", box)
    task.submit()


@solves("click-collapsible", "click-collapsible-nodelay")
def expand(task):
    task.click("tab", None)
    task.submit()


@solves("choose-list", "click-scroll-list")
def choose(task):
    wanted = task.part("Select (.*) from the")
    lists = task.all("listbox")
    task.do(
        "select", *([lists[0], *wanted.split(", ")] if lists else [*task.all("combobox"), wanted])
    )
    task.submit()


@solves("enter-text", "enter-text-dynamic", "enter-text-2")
def enter(task):
    text = task.quoted[0]
    task.answer(
        text.upper() if "upper" in task.asked else text.lower() if "lower" in task.asked else text
    )


@solves("enter-date")
def date(task):
    month, day, year = task.part(r"([\d/]{10})").split("/")
    task.answer(f"{year}-{month}-{day}")


@solves("enter-time")
def time(task):
    stated = task.part(r"(\d+:\d+ [AP]M)")
    task.answer(datetime.strptime(f"{stated} +0000", "%I:%M %p %z").strftime("%H:%M"))


@solves("enter-password", "login-user")
def sign_in(task):
    for field, text in zip(task.all("textbox"), task.quoted * 2, strict=False):
        task.do("fill", field, text)
    task.click("button", None)


@solves("focus-text", "focus-text-2")
def focus(task):
    place = re.search(r"\d", task.asked)
    task.do("click", task.all("textbox")[int(place[0]) - 1 if place else 0])


@solves("read-table")
def table(task):
    task.answer(task.rows()[task.part("value of (.*) into")])


@solves("read-table-2")
def table_into_form(task):
    rows = task.rows()
    for field in task.all("textbox"):
        task.do("fill", field, rows[field.name.rstrip(":")])
    task.submit()


@solves("multi-orderings")
def form_in_any_order(task):
    found = re.search(r"for (.*) movies directed by (.*) from year (\d+)", task.asked)
    wanted = dict(zip(("Genre", "Director", "Year"), found.groups(), strict=True))
    for label, ref in re.findall(r"- row: (\w+).*\n.*ref=(e\d+)", task.do("snapshot")):
        task.do("fill", ref, wanted[label])
    task.click(None, "Submit")


@solves("simple-arithmetic")
def arithmetic(task):
    a, sign, b = re.search(r"(-?\d+) ([-+x]) (-?\d+) =", task.do("text")).groups()
    task.answer({"+": int(a) + int(b), "-": int(a) - int(b), "x": int(a) * int(b)}[sign])


@solves("find-word")
def word(task):
    words = re.findall(r"\w+", task.lines()[1].removeprefix("- text: "))
    task.answer(words[int(task.part(r"(\d+)")) - 1])


@solves("scroll-text")
def last_word(task):
    task.answer(re.findall(r"\w+", task.all("textbox")[0].value)[-1])


@solves("use-spinner")
def spinner(task):
    wanted = int(task.part(r"(-?\d+)"))
    arrow = task.all("button", "")[wanted < 0]
    for _ in range(abs(wanted)):
        task.do("click", arrow)
    task.submit()


@solves("use-autocomplete", "use-autocomplete-nodelay")
def complete(task):
    start, end = [*task.quoted, ""][:2]
    task.do("type", task.all("textbox")[0], start)
    task.do("wait", "available, use up and down")
    items = [each for each in task.all("clickable") if each.name.endswith(end)]
    task.do("click", next(each for each in items if each.name.startswith(start)))
    task.submit()


@solves("navigate-tree")
def tree(task):
    while not (found := task.all("clickable", task.quoted[0])):
        task.do("click", next(each for each in task.all() if "expandable" in each.states))
    task.do("click", found[-1])


@solves("search-engine")
def search(task):
    task.do("fill", task.all("textbox")[0], task.quoted[0])
    task.click("button", "Search")
    page, place = divmod(int(task.part(r"(\d+)\w\w search")) - 1, 3)
    if page:
        task.click("link", str(page + 1))
    task.do("click", task.all("link")[place])


@solves("phone-book")
def contact(task):
    name = task.part("Find (.*) in the")
    while f'heading "{name}"' not in task.do("snapshot"):
        task.click("link", ">")
    place = ["phone", "email", "address"].index(task.part(r"their (\w+)"))
    task.do("click", task.all("clickable")[place])


@solves("odd-or-even")
def parity(task):
    numbers = re.findall(r"- text: (-?\d+)$", task.do("snapshot"), re.MULTILINE)
    for place, number in enumerate(numbers):
        task.do("click", task.all("button", "Odd" if int(number) % 2 else "Even")[place])
    task.submit()
