"""What an endpoint's error means: try again, give up on this prompt, or stop the run."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Self

from surprise_annotator.errors import Refused
from surprise_annotator.llm.endpoint import Endpoint

_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|too long|too many tokens|max\w*[ _]model[ _]len")
_FILTERED = re.compile(r"content[ _](?:filter|policy|management)|invalid_prompt|moderation")
_WRONG_SET_UP = re.compile(r"model|api[ _]key|temperature|max_(?:completion_)?tokens|unsupported")
_SCHEMA = re.compile(r"response[ _]?format|schema|structured[ _]output|json[ _]mode|grammar|guided")
# Few services use the status 402 for this: OpenAI, Gemini and Moonshot send a 429, and Anthropic a 400.
_NO_CREDIT = re.compile(
    r"insufficient[ _](?:quota|balance|credits)|credit[ _]balance|credits are depleted|spend_limit_exceeded"
    r"|exceeded_current_quota|reached your specified (?:workspace )?api usage limits"
)
_WRONG_REGION = re.compile(r"location is not supported|unsupported_country|not available in your (?:region|country)")


class NoReply(Exception):
    """This prompt got no reply that can be kept, though another may."""


class CrowdedOut(NoReply):
    """The context is full. In llama.cpp, all the requests under way share it, so fewer at once may fit."""


class Passing(Exception):
    """A fault that may be gone on the next try."""

    def __init__(self, lasting: NoReply | Refused, wait: float | None = None, *, is_rate_limit: bool = False) -> None:
        self.lasting = lasting  # what it amounts to if every try meets it
        self.wait = wait  # the seconds that the endpoint asks for
        self.is_rate_limit = is_rate_limit


@dataclass(frozen=True)
class Complaint:
    """An error from an endpoint, whether it came with its own status or inside a 200."""

    status: int
    explanation: str  # the endpoint's own words, quoted, without the key
    clues: str  # the whole error, in lower case
    wait: float | None

    @classmethod
    def of(cls, error: object, endpoint: Endpoint, status: int = 200, headers: Mapping[str, str] | None = None) -> Self:
        if isinstance(error, list) and error and isinstance(error[0], dict):  # Gemini wraps it so
            error = error[0].get("error", error)
        message = error
        if isinstance(error, dict):
            message = error.get("message") or error.get("detail") or error
            # OpenRouter has sent its 200 before the model starts, and puts a later fault's status here.
            if status == 200 and re.fullmatch(r"[45]\d\d", str(error.get("code"))):
                status = int(error["code"])
        words = endpoint.storable(str(message or "no reason given")).split()
        return cls(status, f"“{' '.join(words)[:300]}”", str(error).casefold(), _wait_asked_for(headers or {}))

    @property
    def wants_other_limit_name(self) -> bool:
        return self.status == 400 and "max_completion_tokens" in self.clues and not _TOO_LONG.search(self.clues)

    @property
    def is_about_schema(self) -> bool:
        if "can handle the requested parameters" in self.clues:  # OpenRouter does not say which
            return True
        return self.status in (400, 422, 500, 501) and _SCHEMA.search(self.clues) is not None


def explained(complaint: Complaint, endpoint: Endpoint, model: str) -> NoReply | Passing | Refused:
    status, explanation, clues, host = complaint.status, complaint.explanation, complaint.clues, endpoint.host
    if status == 401:
        return _key_refused(endpoint)
    if "unexpected endpoint" in clues:  # LM Studio, with a 200
        return not_an_endpoint(endpoint)
    if 300 <= status < 400:
        return Refused(
            f"{host} redirects to another address. "
            "Your stories are sent only to the address that you give, so give the new one."
        )
    # OpenRouter's 402 passes if it names a wait: the requests under way have filled a budget.
    if (status == 402 and complaint.wait is None) or (status != 402 and _NO_CREDIT.search(clues)):
        return Refused(f"The account at {host} has no credit left: {explanation}")
    if status == 451 or _WRONG_REGION.search(clues):
        return Refused(f"{host} does not serve your country or region: {explanation}")
    if re.search(r"matching your (?:guardrail restrictions and )?data policy", clues):
        return Refused(
            f"Every provider of “{model}” at {host} may keep the stories or train on them, so none was asked. "
            "Choose another model. Free models are often like this."
        )
    if "can handle the requested parameters" in clues:
        return Refused(
            f"No provider of “{model}” at {host} takes your settings. Leave the temperature and the limit on tokens "
            "to the endpoint, or choose another model."
        )
    if status in (402, 429):
        held = NoReply(
            f"The endpoint's rate limit stopped every try. Try later, with fewer requests at once: {explanation}"
        )
        return Passing(held, complaint.wait, is_rate_limit=True)
    if status in (404, 405):
        return Refused(f"{host} has no model “{model}”, or the address is wrong (most end in /v1): {explanation}")
    if "context size has been exceeded" in clues:
        return CrowdedOut(f"The stem and the reply are too long for the model’s context: {explanation}")
    if status == 413 or _TOO_LONG.search(clues):
        return NoReply(f"The stem is too long for the model: {explanation}")
    if _FILTERED.search(clues):
        return NoReply(f"The endpoint's content filter refused the stem: {explanation}")
    names_model = re.search(rf"['\"`]{re.escape(model)}['\"`]", explanation)
    if status in (403, 407) or (status in (400, 422) and (names_model or _WRONG_SET_UP.search(clues))):
        return Refused(f"{host} refused the key, the model “{model}” or a setting: {explanation}")
    if status == 200:
        return Passing(NoReply(f"The endpoint failed: {explanation}"))
    failed = NoReply(f"The endpoint failed with status {status}: {explanation}")
    return Passing(failed, complaint.wait) if status in (408, 409) or status >= 500 else failed


def not_an_endpoint(endpoint: Endpoint) -> Refused:
    return Refused(
        f"{endpoint.host} did not answer like an OpenAI-compatible endpoint. Its address usually ends in /v1."
    )


def _key_refused(endpoint: Endpoint) -> Refused:
    """The refusal for a rejected key. The endpoint's own words are left out, as they may quote a part of the key."""
    host = endpoint.host
    if not endpoint.key:
        variable = "OPENAI_API_KEY" if endpoint.is_openai else endpoint.key_variable
        return Refused(f"{host} needs an API key. Set {variable}, or type the key in the window.")
    origin = "that was typed" if endpoint.typed_key else f"in {endpoint.key_variable}"
    return Refused(f"{host} refused the API key {origin}. Check that it is right, and meant for this endpoint.")


def _wait_asked_for(headers: Mapping[str, str]) -> float | None:
    """The seconds that the endpoint asks us to wait. `Retry-After` holds seconds or a date, and OpenAI and Azure add a
    more exact header."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,12}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) / per_second
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(headers.get("retry-after", "")) - datetime.now(UTC)).total_seconds())
    return None
