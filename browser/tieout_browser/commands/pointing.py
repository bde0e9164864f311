"""The mouse. Its events are real ones, and the page's side stops any that would go astray."""

import asyncio

from tieout_browser.commands.step import Step
from tieout_browser.errors import BrowserError, DocumentGoneError, PageRefusalError
from tieout_browser.refs import Element
from tieout_browser.settling import acting

PATIENCE = 0.6
"""How long a cover is given to go, as one that is fading or sliding does."""


async def click(step: Step) -> str:
    element = await step.element()
    await press_on(step, element)
    return f"Clicked {element}."


async def hover(step: Step) -> str:
    element = await step.element()
    x, y = await _aim(element, press=False)
    async with acting(step.window, element.tab, element.world):
        await element.tab.cdp.send("Input.dispatchMouseEvent", _event("mouseMoved", x, y))
    return f"The pointer is on {element}."


async def check(step: Step) -> str:
    element = await step.element()
    wanted = step.command.name == "check"
    word = "checked" if wanted else "unchecked"
    state = (await element.call("describe"))["checked"]
    if state is None:
        raise BrowserError("unsuitable", f"{element} is not a checkbox, radio button or switch.")
    if state == wanted:
        return f"{element} was already {word}."
    await press_on(step, element)
    try:
        state = await element.world.call("checked", element.key)
    except DocumentGoneError:
        return f"Clicked {element}."
    if state is not None and state != wanted:
        raise BrowserError("unsuitable", f"{element} was clicked, but did not become {word}.")
    return f"{element} is {word}."


async def press_on(step: Step, element: Element) -> None:
    clock = asyncio.get_running_loop().time
    give_up = min(clock() + PATIENCE, step.deadline - PATIENCE)
    while True:
        try:
            return await _press_once(step, element)
        except BrowserError as error:
            if error.code != "covered" or clock() > give_up or step.window.news.bulletin.acted:
                raise
        await element.call("drawn")


async def _press_once(step: Step, element: Element) -> None:
    x, y = await _aim(element, press=True)
    send = element.tab.cdp.send
    button = {"button": "left", "clickCount": 1}
    events = (
        _event("mouseMoved", x, y),
        _event("mousePressed", x, y) | button | {"buttons": 1},
        _event("mouseReleased", x, y) | button,
    )
    try:
        async with acting(step.window, element.tab, element.world) as action:
            # Sent together, since a move that is sent alone waits for the next frame.
            await asyncio.gather(*(send("Input.dispatchMouseEvent", each) for each in events))
    except PageRefusalError as error:
        raise element.refusal(error) from error
    if not action.pressed and not element.tab.ended:
        raise BrowserError("covered", f"The click did not reach {element}. Take a new snapshot.")


async def _aim(element: Element, *, press: bool) -> tuple[float, float]:
    point = await element.call("aim", press)
    world, armed = element.world, [element.world]
    try:
        while world.owner:
            world, key = world.owner
            point = await world.call("through", key, point, press)
            armed.append(world)
    except (PageRefusalError, DocumentGoneError) as error:
        await asyncio.gather(*(each.call("aftermath") for each in armed), return_exceptions=True)
        raise element.refusal(error) from error
    return point[0], point[1]


def _event(kind: str, x: float, y: float) -> dict[str, object]:
    return {"type": kind, "x": x, "y": y}
