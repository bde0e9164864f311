"""What a command would do, for whoever must approve it. Nothing is done to the page."""

from tieout_browser.commands.entering import focused
from tieout_browser.commands.moving import address_in
from tieout_browser.commands.step import Step
from tieout_browser.grammar import FORMS, Command
from tieout_browser.records import Effect, Preview, Target
from tieout_browser.refs import phrase


def effect_of(command: Command) -> Effect:
    """By the words alone. Even a plain link can submit, through a listener on the document."""
    if command.name == "tab" and command.words in ((), ("list",)):
        return "repeatable"
    if command.name == "download" and not command.ref:
        return "navigates"
    return FORMS[command.name].effect


def unaimed(command: Command, url: str | None) -> Preview:
    summary = " ".join([command.name, *command.words])
    destination = address_in(command)
    return Preview(effect=effect_of(command), summary=summary, url=url, destination=destination)


async def preview(step: Step) -> Preview:
    command, tabs, clean = step.command, step.window.tabs, step.window.terms.secrets.redact
    if command.ref:
        element = step.peek()
        tab, ref, found = element.tab, command.ref, await element.call("describe")
    elif command.name == "press":
        tab = tabs.here(blind=True)
        world, key = await focused(tab, step.window.terms.secrets)
        if key is None:
            return unaimed(command, clean(tab.url))
        found = await world.call("describe", key)
        ref = step.refs.name(
            tab, world, key, found["role"], clean(found["name"]), clean(found["row"])
        )
    else:
        return unaimed(command, clean(tabs.current.url) if tabs.current else None)
    target = Target(ref=ref, role=found["role"], name=clean(found["name"]), row=clean(found["row"]))
    agrees = {"--accept", "--answer"} & set(command.options)
    typed = command.name in ("fill", "type") and any(command.words)
    pressed = command.name == "press" and len(command.words[0].removeprefix("Shift+")) == 1
    reveals = (typed or pressed) and found["password"]
    summary = f"{command.name} {phrase(target)}"
    if target.row and target.row != target.name:
        summary += f' in "{target.row[:200]}"'
    if secret := command.options.get("--secret"):
        summary += f" with the secret {secret!r}"
    elif command.words and not reveals:
        summary += f": {clean(', '.join(command.words))}"
    return Preview(
        effect=effect_of(command),
        summary=summary + (", and agree to any dialog" if agrees else ""),
        url=clean(tab.url),
        target=target,
        destination=clean(found["destination"]) or None,
        form=tuple(map(clean, found["form"])),
        reveals_password=bool(reveals),
    )
