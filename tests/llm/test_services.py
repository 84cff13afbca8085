"""Endpoints as they really behave. The mock plays each, and every proxy too."""

import asyncio
import os
from dataclasses import replace

import pytest

from surprise_annotator.llm.endpoint import Endpoint
from surprise_annotator.llm.replies import Reply, unseen_part
from surprise_annotator.operations.setup.stems import put_stems
from surprise_annotator.operations.study import change_study
from surprise_annotator.storage.study_file import read_study
from tests import services
from tests.model_server import Response, model_server, reply


def saved(path):
    return sum("m" in stem.sources for stem in read_study(path)[0].stems)


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client meant to wait, which pass at once."""
    asked, sleep = [], asyncio.sleep

    async def note(seconds):
        if seconds:
            asked.append(seconds)
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", note)
    return asked


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (services.MISTRAL_OUT_OF_CONTEXT, "token limit"),
        (services.DEEPSEEK_OVERLOADED, "insufficient_system_resource"),
        (services.GEMINI_RECITATION, "reciting"),
        (services.OPENROUTER_BROKEN_OFF, "Provider disconnected"),
        (services.OPENROUTER_NO_CREDIT, "no credit"),
        (reply("It had been", "a_reason_of_next_year"), "a_reason_of_next_year"),
        (reply("It had been", None), "did not say"),
    ],
)
def test_a_reply_that_is_not_known_to_have_ended_normally_is_not_kept(generate, path, server, response, cause):
    server.answer = lambda _: response
    assert cause in generate(status=1).stderr
    assert saved(path) == 0


@pytest.mark.parametrize("reason", ["stop", "eos", "eos_token", "STOP"])
def test_the_names_for_a_normal_end_pass(generate, path, server, reason):
    server.answer = lambda _: reply(finish=reason)
    generate()
    assert saved(path) == 3


@pytest.mark.parametrize(
    "fault", [services.OPENROUTER_PROVIDER_DOWN, services.OPENROUTER_BROKEN_OFF, services.DEEPSEEK_OVERLOADED]
)
def test_a_passing_fault_inside_a_200_is_retried(generate, path, server, fault):
    server.answer = lambda call: fault if server.calls.count(call) == 1 else reply()
    generate()
    assert saved(path) == 3


def test_a_402_that_names_a_wait_is_waited_out(generate, path, server, waits):
    server.answer = lambda _: services.OPENROUTER_IN_FLIGHT if len(server.calls) == 1 else reply()
    generate("--at-once", "1")
    assert (waits, saved(path)) == ([7], 3)


def test_a_quota_by_the_minute_is_outwaited(generate, path, server, waits):
    server.answer = lambda _: services.GEMINI_QUOTA if sum(waits) < 60 else reply()
    generate("--at-once", "1")
    assert saved(path) == 3


def test_a_quota_that_never_lifts_stops_the_run(generate, server, waits):
    server.answer = lambda _: services.GEMINI_QUOTA
    assert "Error: The endpoint's rate limit stopped every try" in generate("--at-once", "1", status=1).stderr


def test_a_wait_of_hours_is_named_and_not_sat_out(generate, server, waits):
    server.answer = lambda _: Response({}, 429, {"Retry-After": "7200"})
    assert "120 minutes" in generate(status=1).stderr
    assert waits == []


def test_azure_gets_the_limit_under_the_name_that_it_asks_for(generate, server):
    server.answer = services.azure
    generate("--max-tokens", "600", "--at-once", "1")
    assert [call.body.get("max_completion_tokens") for call in server.calls] == [None, 600, 600, 600]


def test_lm_studio_without_v1_stops_the_run_and_says_so(generate, server):
    server.answer = services.lm_studio
    assert "ends in /v1" in generate("--base-url", f"http://{server.host}", "--at-once", "1", status=1).stderr
    assert len(server.calls) == 1


@pytest.mark.parametrize(
    ("context", "read", "written", "kept"),
    [
        (4096, 3600, 400, True),
        (4096, 3800, 400, False),  # it dropped half of the context while it wrote
        (4096, 4096, 20, False),  # it cut the prompt to the context
        (4096, 2050, 400, False),  # or to half of it
        (16384, 3800, 400, True),
        (16384, 2050, 400, True),
        (None, 3800, 400, False),
        (None, 9000, 400, True),
    ],
)
def test_nothing_is_kept_that_outgrew_ollama_s_context(generate, path, server, context, read, written, kept):
    change_study(path, lambda study: put_stems(study, [replace(s, text="灯塔的门开着。" * 300) for s in study.stems]))
    services.be_ollama(server, context, read, written)
    result = generate(status=int(not kept))
    assert saved(path) == (3 if kept else 0)
    assert ("OLLAMA_CONTEXT_LENGTH" in result.stderr) != kept


@pytest.mark.parametrize(
    ("prompt", "whole"), [("灯塔的门开着。" * 900, 4400), ("Majakanvartija kadotti avaimensa myrskyssä. " * 400, 5200)]
)
def test_a_cut_prompt_shows_in_its_count_whatever_the_language(prompt, whole):
    assert "too long" in unseen_part(Reply("So.", prompt_tokens=2048), prompt)
    assert unseen_part(Reply("So.", prompt_tokens=whole), prompt) is None


@pytest.fixture
def as_if_remote(monkeypatch):
    """Have the mock count as an endpoint outside this computer, to which the environment's settings apply."""
    monkeypatch.setattr(Endpoint, "is_local", False)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def test_a_socks_proxy_is_used(generate, server, monkeypatch, as_if_remote):
    with model_server() as proxy:
        proxy.is_socks_proxy = True
        monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.host}")
        generate()
    assert (len(proxy.calls), server.calls) == (3, [])


@pytest.mark.parametrize("scheme", ["socks", "socks4"])
def test_a_proxy_that_cannot_be_used_is_named_and_not_gone_round(generate, server, monkeypatch, as_if_remote, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:secret@{server.host}")
    message = generate(status=1).stderr
    assert "ALL_PROXY" in message
    assert "secret" not in message
    assert server.calls == []


@pytest.mark.parametrize("exists", [True, False])
def test_a_stale_certificate_file_is_named(generate, server, monkeypatch, tmp_path, as_if_remote, exists):
    if exists:
        (tmp_path / "old.pem").write_text("No certificate.")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "old.pem"))
    assert "SSL_CERT_FILE" in generate("--base-url", f"https://{server.host}/v1", status=1).stderr
