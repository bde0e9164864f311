"""Screenshots. Masks and marks are drawn on the image, where the page cannot undo them."""

import asyncio
from io import BytesIO
from pathlib import PurePosixPath

from tieout_browser.commands.step import Step
from tieout_browser.errors import BrowserError, DocumentGoneError
from tieout_browser.secrets import Secrets
from tieout_browser.tab import Tab
from tieout_browser.world import World

INK, MARK = "#171717", "#A83A2A"
TALLEST = 16_000

Box = tuple[float, float, float, float]
Placement = tuple[float, float, float]
"""Where a document's corner is in the image, and its scale."""


async def screenshot(step: Step) -> str:
    command, terms, image = step.command, step.window.terms, await picture(step)
    name = PurePosixPath(command.words[0]).stem if command.words else "screenshot"
    url = terms.secrets.redact(step.window.tabs.here().url)
    artifact = await asyncio.to_thread(terms.store.keep, "screenshot", f"{name}.png", image, url)
    step.window.news.bulletin.artifacts.append(artifact)
    return f"Saved a screenshot to {artifact.path}"


async def picture(step: Step) -> bytes:
    command, terms = step.command, step.window.terms
    element = await step.element() if command.ref else None
    tab = element.tab if element else step.window.tabs.here()
    full = "--full" in command.options
    if element:
        await element.call("reveal")
    for _ in range(4):  # A secret that moved while the picture was taken could be anywhere.
        try:
            masks, places = await _survey(tab, terms.secrets, full=full)
            image = await _capture(tab, full=full)
            if masks == (await _survey(tab, terms.secrets, full=full))[0]:
                break
        except DocumentGoneError:
            continue
    else:
        raise BrowserError("artifact", "The page kept changing, so its secrets cannot be masked.")
    mark = None
    if element and element.world in places:
        mark = _placed(await element.call("box"), places[element.world])
    if masks or mark:
        image = await asyncio.to_thread(_draw, image, masks, mark)
    return image


async def _capture(tab: Tab, *, full: bool) -> bytes:
    if not full:
        return await tab.page.screenshot(scale="css", caret="initial")
    size = (await tab.cdp.send("Page.getLayoutMetrics"))["cssContentSize"]
    width, height = min(size["width"], TALLEST / 4), min(size["height"], TALLEST)
    return await tab.page.screenshot(
        scale="css",
        caret="initial",
        full_page=True,
        clip={"x": 0, "y": 0, "width": width, "height": height},
    )


async def _survey(
    tab: Tab, secrets: Secrets, *, full: bool
) -> tuple[list[Box], dict[World, Placement]]:
    masks: list[Box] = []
    places: dict[World, Placement] = {}

    async def look(world: World, place: Placement | None) -> None:
        texts = secrets.found_in(await world.call("drawable")) if secrets else []
        found = await world.call("sensitive", texts)
        if place is None:
            place = (found["scroll"][0], found["scroll"][1], 1) if full else (0, 0, 1)
        places[world] = place
        masks.extend(_placed(box, place) for box in found["boxes"])
        for key, left, top, scale in found["frames"]:
            x, y, _, _ = _placed([left, top, left, top], place)
            await look(await tab.inside(world, key), (x, y, scale * place[2]))

    await look(await tab.world(), None)
    return masks, places


def _placed(box: list[float], place: Placement) -> Box:
    x, y, scale = place
    return x + box[0] * scale, y + box[1] * scale, x + box[2] * scale, y + box[3] * scale


def _draw(png: bytes, masks: list[Box], mark: Box | None) -> bytes:
    from PIL import Image, ImageDraw

    image = Image.open(BytesIO(png)).convert("RGB")
    pen = ImageDraw.Draw(image)
    for left, top, right, bottom in masks:
        pen.rectangle((left - 1, top - 1, right + 1, bottom + 1), fill=INK)
    if mark:
        left, top, right, bottom = mark
        pen.rectangle((left - 5, top - 5, right + 5, bottom + 5), outline=MARK, width=3)
    drawn = BytesIO()
    image.save(drawn, "PNG", compress_level=3)
    return drawn.getvalue()
