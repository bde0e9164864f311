"""The keyboard, lists and files."""

import base64
from pathlib import Path
from typing import Any

from playwright.async_api import Error, FilePayload

from tieout.errors import InputError
from tieout.files import read_input
from tieout_browser.artifacts import safe_name, type_of
from tieout_browser.commands.pointing import press_on
from tieout_browser.commands.step import Step
from tieout_browser.errors import BrowserError
from tieout_browser.secrets import Secrets
from tieout_browser.settling import TO_BEGIN, acting
from tieout_browser.tab import Tab
from tieout_browser.world import World

LARGEST_UPLOAD = 50_000_000
_MODIFIERS = {"Shift", "Control", "Alt", "Meta", "ControlOrMeta"}
_ALIASES = {"ctrl": "Control", "cmd": "Meta", "return": "Enter", "esc": "Escape"}
# With Control or Meta, only these move or edit. Others reach beyond the page.
_EDITING = {"a", "b", "i", "u", "y", "z", "enter", "backspace", "delete", "home", "end"}


async def fill(step: Step) -> str:
    command, secrets = step.command, step.window.terms.secrets
    name = command.options.get("--secret")
    if (name is None) == (not command.words):
        raise command.misused()
    element = await step.element()
    field = await element.call("describe")
    if name is None:
        value, origin = command.words[0], None
        if field["password"]:
            secrets.note_typed(value)
    else:
        value, origin = secrets.release(name, field["origin"]), field["origin"]
        if not field["password"]:
            raise BrowserError(
                "secret", f"{element} is not a password field, so it gets no secret."
            )
    async with acting(step.window, element.tab, element.world):
        exact = await element.call("fill", value, origin)
    altered = "" if exact else " The page altered or shortened the text, so check it."
    return f"Filled {element}{f' with the secret {name!r}' if name else ''}.{altered}"


async def type_text(step: Step) -> str:
    element = await step.element()
    text = step.command.words[0]
    if not text.isprintable():
        raise step.command.misused("Use `press` for Enter and Tab.")
    if (await element.call("describe"))["password"]:
        step.window.terms.secrets.note_typed(text)
    async with acting(step.window, element.tab, element.world):
        await element.call("focus")
        await focused(element.tab, step.window.terms.secrets)
        await element.tab.page.keyboard.type(text)
    return f"Typed into {element}."


async def select(step: Step) -> str:
    element = await step.element()
    async with acting(step.window, element.tab, element.world):
        await element.call("select", step.command.words)
    return f"Selected {', '.join(step.command.words)} in {element}."


async def press(step: Step) -> str:
    modifiers, key = _chord(step)
    if step.command.ref:
        element = await step.element()
        tab = element.tab
        await element.call("focus")
    else:
        tab = step.window.tabs.here(blind=True)
    world, _ = await focused(tab, step.window.terms.secrets)
    keyboard = tab.page.keyboard
    async with acting(step.window, tab, world):
        try:
            await keyboard.press("+".join([*modifiers, key]))
        except Error as error:
            if "Unknown key" not in error.message:
                raise
            for modifier in modifiers:
                await keyboard.up(modifier)
            raise step.command.misused(f"There is no key {key!r}. Try Enter or Tab.") from error
    return f"Pressed {step.command.words[0]}."


async def focused(tab: Tab, secrets: Secrets) -> tuple[World, int | None]:
    """The document that a key would go to, and the element there."""
    world = await tab.world()
    while (found := await world.call("beforeKey")) and found["frame"]:
        world = await tab.inside(world, found["key"])
    if found and secrets.found_in(found["value"]):
        # With one letter changed, the rest would no longer be known as a secret.
        raise BrowserError("secret", "That field shows a secret, so it takes no keys. Use `fill`.")
    return world, found["key"] if found else None


async def upload(step: Step) -> str:
    window, names = step.window, step.command.words
    files = [_given(step, name) for name in names]
    element = await step.element()
    if (await element.call("describe"))["takesFiles"]:
        async with acting(window, element.tab, element.world):
            await element.call("attach", [_encoded(each) for each in files])
    else:
        await press_on(step, element)
        await window.news.until(lambda: window.chooser, TO_BEGIN)
        if window.chooser is None:
            raise BrowserError("unsuitable", f"{element} was clicked, but did not ask for a file.")
        if len(files) > 1 and not window.chooser.is_multiple():
            raise BrowserError("unsuitable", f"{element} takes one file.")
        async with acting(window, element.tab, element.world):
            await window.chooser.set_files(files)
    return f"Attached {', '.join(names)} to {element}."


def _given(step: Step, name: str) -> FilePayload:
    uploads = step.window.terms.uploads
    if name not in uploads:
        known = ", ".join(sorted(uploads)) or "none"
        raise BrowserError("blocked", f"{name} was not given to this browser. It has: {known}.")
    source = uploads[name]
    try:
        data = read_input(source, LARGEST_UPLOAD) if isinstance(source, Path) else source
    except InputError as error:
        raise BrowserError("artifact", str(error).replace(str(source), name)) from error
    if len(data) > LARGEST_UPLOAD:
        raise BrowserError("artifact", f"{name} is too large to upload.")
    return {"name": safe_name(name), "mimeType": type_of(name), "buffer": data}


def _encoded(file: FilePayload) -> dict[str, Any]:
    data = base64.b64encode(file["buffer"]).decode()
    return {"name": file["name"], "type": file["mimeType"], "base64": data}


def _chord(step: Step) -> tuple[list[str], str]:
    chord = step.command.words[0]
    parts = [*chord[:-1].split("+")[:-1], "+"] if chord.endswith("+") else chord.split("+")
    *modifiers, key = (
        _ALIASES.get(part.lower(), part[0].upper() + part[1:] if len(part) > 1 else part)
        for part in parts
    )
    if not key or not _MODIFIERS.issuperset(modifiers):
        raise step.command.misused("Write a key such as Enter, ArrowDown or Control+a.")
    plain = key.lower().removeprefix("key")
    commanding = bool(set(modifiers) - {"Shift"})
    clipboard = "Shift" in modifiers and plain in ("insert", "delete", "numpad0", "numpaddecimal")
    editing = plain.startswith("arrow") or (
        plain in _EDITING and (plain, len(modifiers)) != ("i", 2)
    )
    if clipboard or plain in ("contextmenu", "f12") or (commanding and not editing):
        raise BrowserError("blocked", f"{chord} could reach the clipboard or the browser itself.")
    return modifiers, key
