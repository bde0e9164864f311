"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from tieout.errors import InputError

Mode = Literal["key", "every", "auto"]

RunId = Annotated[str, Argument(metavar="RUN", help="A run's id, or the start of one.")]
Json = Annotated[bool, Option("--json", help="Print one JSON value on standard output.")]
Files = Annotated[
    list[Path] | None, Option("--file", metavar="FILE", help="Grant a PDF file. Repeatable.")
]
Tools = Annotated[
    list[Path] | None,
    Option("--tools", metavar="FILE.py", help="Load and grant a file's tools. Repeatable."),
]
Report = Annotated[
    Path | None, Option(metavar="OUT.html", help="Write the signed report here when the run ends.")
]
Model = Annotated[
    str, Option(metavar="SPEC", help="Who proposes the steps: builtin or script:FILE.")
]
_APPROVE = "Which steps wait for a person. Key steps are those that write or reach outside."
Approve = Annotated[Mode, Option(help=_APPROVE)]
NewApprove = Annotated[Mode | None, Option("--approve", help=_APPROVE)]
Budget = Annotated[
    str | None, Option(metavar="LIMITS", help="Any of calls=N,reads=N,tokens=N,cost=USD.")
]
Deny = Annotated[
    list[str] | None, Option(metavar="TOOL", help="Withhold the grant for a tool. Repeatable.")
]
Allow = Annotated[
    list[str] | None,
    Option(metavar="HOST", help="Let the browser reach a host, *.domain or host:port. Repeatable."),
]
Secrets = Annotated[
    list[str] | None,
    Option(
        "--secret",
        metavar="NAME=ORIGIN",
        help="Let the browser give TIEOUT_SECRET_NAME to that origin. Repeatable.",
    ),
]
Show = Annotated[bool, Option("--show/--hide", help="Show the browser's window.")]
Patience = Annotated[
    float,
    Option(
        "--approval-timeout",
        metavar="SECONDS",
        min=0,
        help="How long a prompt waits before it denies.",
    ),
]
PATIENCE = 600


def limits(text: str | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for part in filter(str.strip, (text or "").split(",")):
        meter, equals, amount = (each.strip() for each in part.lower().partition("="))
        if not equals or meter in found:
            raise InputError(f"--budget takes limits such as calls=20,cost=0.50, not {text!r}.")
        found[meter] = amount
    return found
