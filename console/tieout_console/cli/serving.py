"""Commands that serve the console."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer, echo

from tieout_console.cli.output import open_in_browser, say

app = Typer()


@app.command()
def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, show_default="any free one")] = 0,
    open_it: Annotated[bool, Option("--open/--no-open", help="Open it in a browser.")] = True,
) -> None:
    """Serve the app's console to your own browser, until Ctrl-C."""
    from tieout_console.web.lifetime import then_wait_for_the_end
    from tieout_console.web.server import Server
    from tieout_console.web.ticket import Ticket

    server = Server(port)
    server.start()
    with then_wait_for_the_end():
        echo(server.url)
        say("Whoever has that address can act as you. Ctrl-C stops it.", err=True)
        if open_it:
            open_in_browser(Ticket(server.url).link)
    server.close()


@app.command(hidden=True)
def worker(home: Path, keychain: bool = False) -> None:
    """Drive runs for a console."""
    from tieout_console.web.worker import main

    main(home, keychain=keychain)
