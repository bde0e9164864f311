"""Jinja, set up so that whatever a page is given stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from tieout.text import visible


def templates_of(package: str) -> Environment:
    """Those in the package's `page` folder."""
    return Environment(
        loader=PackageLoader(package, "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
