"""Asking a model for a plan's endings."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from surprise_annotator.errors import Refused
from surprise_annotator.llm.endpoint import Endpoint
from surprise_annotator.llm.faults import NoReply
from surprise_annotator.llm.prompts import Failure, Recipe, Request, RequestPlan
from surprise_annotator.llm.replies import fault_in
from surprise_annotator.operations.setup.asking import Errand, Outcome, Progress, ask_all, provenance
from surprise_annotator.operations.setup.endings import add_ending
from surprise_annotator.storage.study_file import editing
from surprise_annotator.study.stems import Ending

if TYPE_CHECKING:
    from surprise_annotator.llm.client import Client


def generate_endings(
    path: Path, plan: RequestPlan[Recipe], endpoint: Endpoint, at_once: int, progress: Progress | None = None
) -> Outcome:
    recipe = plan.recipe

    async def fetch(client: "Client", request: Request) -> Ending:
        reply = await client.ask(request.prompt)
        if fault := fault_in(reply, request, recipe.max_tokens):
            raise NoReply(fault)
        generation = provenance(request, reply, recipe.template, recipe.settings, endpoint)
        return Ending(recipe.source, reply.text, generation=generation)

    return ask_all(plan, Errand("ending", recipe.settings, fetch, partial(_save, path)), endpoint, at_once, progress)


def _save(path: Path, arrived: list[tuple[Request, Ending]]) -> list[Failure]:
    """Add the endings that still fit: another window may have changed the study while the model was writing."""
    failures = []
    with editing(path) as file:
        for request, ending in arrived:
            stem = file.study.stem_by_id.get(request.stem.id)
            try:
                if stem is None or stem.text != request.stem.text:
                    raise Refused("The stem was changed or removed while its ending was being written.")
                file.study = add_ending(file.study, stem.id, ending)
            except Refused as refusal:
                failures.append(Failure(request.stem.id, " ".join(str(refusal).split())))
    return failures
