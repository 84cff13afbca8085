"""What the commands that ask a model have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from surprise_annotator.cli.progress import progress_bar
from surprise_annotator.errors import Refused
from surprise_annotator.llm.endpoint import Endpoint

if TYPE_CHECKING:
    from surprise_annotator.llm.prompts import RequestPlan
    from surprise_annotator.operations.setup.asking import Outcome, Progress

Command = TypeVar("Command", bound=Callable[..., None])

_OPTIONS = (
    click.option("--model", required=True, help="The model's name at the endpoint."),
    click.option(
        "--base-url", metavar="URL", help="The endpoint, such as http://localhost:11434/v1. It has no default."
    ),
    click.option(
        "--temperature",
        type=click.FloatRange(0, 2),
        help="How random the replies are. By default, the endpoint decides.",
    ),
    click.option(
        "--max-tokens",
        type=click.IntRange(1),
        help="The most tokens that a reply may have. By default, the endpoint decides.",
    ),
    click.option(
        "--at-once",
        default=4,
        type=click.IntRange(1, 32),
        show_default=True,
        help="How many requests to send at a time.",
    ),
    click.option("--dry-run", is_flag=True, help="Show the first prompt, the calls and their tokens. Send nothing."),
)


def model_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def endpoint_unless_dry(base_url: str | None, dry_run: bool) -> Endpoint | None:
    if base_url is None and not dry_run:
        raise click.UsageError("Missing option '--base-url'. No story is sent until you name where it goes.")
    endpoint = None if base_url is None else Endpoint(base_url.strip())
    return None if dry_run else endpoint


def show_plan(plan: RequestPlan[Any]) -> None:
    if plan.requests:
        click.echo(f"The prompt for “{plan.requests[0].stem.id}”:\n\n{plan.requests[0].prompt}\n")
    click.echo(f"{plan.summary} Nothing was sent.")
    for failure in plan.failures:
        click.echo(f"  {failure}")


def run_plan(plan: RequestPlan[Any], doing: str, run: Callable[[Progress], Outcome]) -> None:
    """Ask the model under a progress bar, and refuse at the end if any stem got nothing."""
    from surprise_annotator.operations.setup.asking import CANCELLED

    click.echo(plan.summary, err=True)
    with progress_bar(doing, with_count=True) as progress:
        try:
            outcome = run(progress)
        except KeyboardInterrupt:
            raise Refused(CANCELLED) from None
    click.echo(outcome.summary)
    for failure in outcome.failures:
        click.echo(f"  {failure}", err=True)
    if outcome.stopped or outcome.failures:
        again = f"Some stems got no {outcome.noun}. Run the same command to ask again for only those stems."
        raise Refused(outcome.stopped or again)
