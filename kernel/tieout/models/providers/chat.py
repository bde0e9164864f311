"""A prompt in the shape of a chat request, which OpenAI's and Ollama's APIs share."""

from tieout.ledger.route import Route
from tieout.models.exchange import Prompt
from tieout.models.providers.events import Json


def chat_request(route: Route, prompt: Prompt) -> Json:
    messages = [
        {"role": "system", "content": prompt.instructions},
        {"role": "user", "content": prompt.packet},
    ]
    request: Json = {"model": route.model, "messages": messages, "stream": True}
    if prompt.tools:
        request["tools"] = [
            {"type": "function", "function": tool.model_dump()} for tool in prompt.tools
        ]
    return request
