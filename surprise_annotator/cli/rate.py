"""`rate`."""

from functools import partial
from pathlib import Path

import click

from surprise_annotator.cli.asking import endpoint_unless_dry, model_options, run_plan, show_plan
from surprise_annotator.cli.reviewed import past_the_review


@click.command()
@click.argument("path", metavar="STUDY", type=click.Path(path_type=Path))
@click.option("--annotator", required=True, metavar="NAME", help="The name for these ballots, such as llama.")
@model_options
@click.option(
    "--template", type=click.Path(path_type=Path), help="Your own prompt, with {codebook}, {stem} and {endings}."
)
@click.option(
    "--as-is", is_flag=True, help="Continue even if the blind review finds something. The report will say so."
)
def rate(
    path: Path,
    annotator: str,
    model: str,
    base_url: str | None,
    temperature: float | None,
    max_tokens: int | None,
    at_once: int,
    dry_run: bool,
    template: Path | None,
    as_is: bool,
) -> None:
    """Have a language model rate each stem of the latest round that lacks its ballot.

    Its answers are model-labelled, and do not count in results about people. A key is read from
    SURPRISE_ANNOTATOR_API_KEY, and for OpenAI alone from OPENAI_API_KEY.
    """
    from surprise_annotator.llm.ballots import Rater
    from surprise_annotator.llm.endpoint import Settings
    from surprise_annotator.operations.hand_out import rate as rating
    from surprise_annotator.operations.study import load_study
    from surprise_annotator.tables.formats.text import read_text

    endpoint = endpoint_unless_dry(base_url, dry_run)
    snapshot, name = load_study(path), annotator.strip()
    text = read_text(template) if template else rating.usual_template(snapshot.study, snapshot.log, name)
    rater = Rater(name, Settings(model.strip(), temperature, max_tokens), text)
    if endpoint is None:
        show_plan(rating.plan_ballots(snapshot.study, snapshot.log, rater))
    else:
        plan = past_the_review(partial(rating.prepare_rating, path, rater), as_is=as_is)
        run_plan(plan, "Rating", partial(rating.rate, path, plan, endpoint, at_once))
