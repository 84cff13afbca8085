"""Replies as real services give them, for the mock server. Each names where its shape is documented."""

import threading
import time

from tests.model_server import ENDING, Response, reply

# ChatCompletionChoice.finish_reason in Mistral's client, and the same field in DeepSeek's API reference.
MISTRAL_OUT_OF_CONTEXT = reply("It had been the", "model_length")
DEEPSEEK_OVERLOADED = reply("It had been the", "insufficient_system_resource")
DEEPSEEK_NO_SCHEMA = Response(
    {"error": {"message": "This response_format type is unavailable now", "type": "invalid_request_error"}}, 400
)
# Gemini's OpenAI-compatible endpoint leaves `content` out, and wraps its errors in a list.
GEMINI_RECITATION = Response(
    {"choices": [{"finish_reason": "content_filter: RECITATION", "index": 0, "message": {"role": "assistant"}}]}
)
GEMINI_QUOTA = Response(
    [{"error": {"code": 429, "message": "You exceeded your current quota.", "status": "RESOURCE_EXHAUSTED"}}], 429
)
# https://openrouter.ai/docs/api_reference/errors
OPENROUTER_PROVIDER_DOWN = Response({"error": {"code": 502, "message": "Provider returned error"}})
OPENROUTER_BROKEN_OFF = Response(
    {
        "choices": [
            {
                "finish_reason": "error",
                "message": {"content": "It had"},
                "error": {"code": 502, "message": "Provider disconnected"},
            }
        ]
    }
)
OPENROUTER_IN_FLIGHT = Response(
    {"error": {"code": 402, "message": "Budget in use", "metadata": {"limit_source": "openrouter_in_flight_budget"}}},
    402,
    {"Retry-After": "7"},
)
OPENROUTER_NO_CREDIT = Response({"error": {"code": 402, "message": "Insufficient credits"}}, 402)
OPENROUTER_NO_PRIVATE_PROVIDER = Response(
    {"error": {"code": 404, "message": "No endpoints found matching your data policy (Paid model training)."}}, 404
)
OPENROUTER_NO_ABLE_PROVIDER = Response(
    {"error": {"code": 404, "message": "No endpoints found that can handle the requested parameters."}}, 404
)
# These are as the services' users have reported them.
ANTHROPIC_NO_CREDIT = Response(
    {
        "error": {
            "type": "invalid_request_error",
            "message": "Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing.",
        }
    },
    400,
)
GEMINI_NO_CREDIT = Response(
    [{"error": {"code": 429, "message": "Your prepayment credits are depleted.", "status": "RESOURCE_EXHAUSTED"}}], 429
)
MOONSHOT_NO_CREDIT = Response(
    {"error": {"type": "exceeded_current_quota_error", "message": "Suspended due to insufficient balance"}}, 429
)
GEMINI_REGION = Response([{"error": {"code": 400, "message": "User location is not supported for the API use."}}], 400)
OPENAI_REGION = Response(
    {"error": {"code": "unsupported_country_region_territory", "message": "Country not supported"}}, 403
)
# What llama-server sends to every request under way when their shared context is full.
LLAMA_CPP_FULL = Response(
    {"error": {"code": 500, "message": "Context size has been exceeded.", "type": "server_error"}}, 500
)


def llama_cpp(room):
    """A server whose context holds so many requests at once. One more makes all those under way fail."""
    under_way, failed, lock = set(), set(), threading.Lock()

    def answer(call):
        own = object()
        with lock:
            under_way.add(own)
            if len(under_way) > room:
                failed.update(under_way)
        time.sleep(0.1)
        with lock:
            under_way.remove(own)
        return LLAMA_CPP_FULL if own in failed else reply()

    return answer


def openrouter(answer, lacking=()):
    """https://openrouter.ai/docs/guides/routing/provider-selection. The only provider lacks some parameters."""

    def route(call):
        if call.body.get("provider", {}).get("require_parameters") and call.body.keys() & set(lacking):
            return OPENROUTER_NO_ABLE_PROVIDER
        return Response(answer(call).body | {"provider": "DeepInfra"})

    return route


def azure(call):
    if "max_tokens" not in call.body:
        return reply()
    message = (
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    )
    return Response({"error": {"message": message, "param": "max_tokens", "code": "unsupported_parameter"}}, 400)


def lm_studio(call):
    if call.path == "/v1/chat/completions":
        return reply()
    return Response({"error": f"Unexpected endpoint or method. (POST {call.path})"})


def be_ollama(server, context, prompt_tokens, completion_tokens, text=ENDING):
    """`ToChatCompletion` in Ollama's openai/openai.go, and `ProcessModelResponse` in its api/types.go."""
    body = reply(text, prompt_tokens=prompt_tokens, completion_tokens=completion_tokens).body
    server.answer = lambda _: Response(body | {"model": "tiny", "system_fingerprint": "fp_ollama"})
    loaded = [{"model": "other:latest", "context_length": 131072}, {"model": "tiny:latest"}]
    if context:  # older versions do not list it
        loaded[1]["context_length"] = context
    server.pages["/api/ps"] = Response({"models": loaded})
