"""The server side of Ollama's /api/chat, written by hand, with the suite's exchange.

Test it from this folder: evidence conform ollama/chat --exec 'python3 adapter.py'
"""

import json
import sys
from typing import Any, Callable

Json = dict[str, Any]
TERMINAL = {"completed", "cancelled", "failed"}


class Refusal(Exception):
    """Its one argument is the error's code."""


def decode_request(request: Any) -> Json:
    body = request.get("body") if isinstance(request, dict) else None
    if not isinstance(body, dict) or not isinstance(body.get("model"), str) or not isinstance(body.get("messages"), list):
        raise Refusal("INVALID_REQUEST")
    if body.get("stream") is False or set(body) - {"model", "messages", "tools", "options", "stream"}:
        raise Refusal("CAPABILITY_MISMATCH")
    canonical: Json = {"model_ref": body["model"], "input": body["messages"]}
    if "tools" in body:
        canonical["tools"] = body["tools"]
    if "options" in body:
        canonical["generation"] = {"options": body["options"]}
    return canonical


def encode_event(kind: str, payload: Json) -> Json:
    message: Json = {"role": "assistant", "content": ""}
    if kind == "output_delta":
        return {"message": {**message, "content": payload.get("text", "")}, "done": False}
    if kind == "tool_call" and "id" not in payload:
        call: Json = {"function": {"name": payload["name"], "arguments": payload.get("arguments", {})}}
        return {"message": {**message, "tool_calls": [call]}, "done": False}
    if kind == "completed":
        reason: Json = {"done_reason": payload["finish_reason"]} if "finish_reason" in payload else {}
        return {"message": message, "done": True, **reason}
    if kind == "failed" and set(payload) == {"detail"}:
        return {"error": payload["detail"]}
    raise Refusal("CAPABILITY_MISMATCH")


def encode_events(events: Any) -> list[Json]:
    if not isinstance(events, list) or not all(isinstance(event, dict) for event in events):
        raise Refusal("INVALID_REQUEST")
    for before, event in zip(events, events[1:]):
        if event["run_id"] != before["run_id"]:
            raise Refusal("FOREIGN_RUN_ID")
        if before["type"] in TERMINAL:
            raise Refusal("EVENT_AFTER_TERMINAL")
        if event["sequence"] != before["sequence"] + 1:
            raise Refusal("SEQUENCE_GAP")
    frames = [encode_event(event["type"], event["payload"]) for event in events]
    if not events or events[-1]["type"] not in TERMINAL:
        raise Refusal("STREAM_TRUNCATED")
    return frames


OPERATIONS: dict[str, Callable[[Any], Any]] = {"decode_request": decode_request, "encode_events": encode_events}


def main() -> None:
    for line in sys.stdin.buffer:
        case: Json = json.loads(line)
        reply: Json = {"id": case["id"]}
        try:
            reply["output"] = OPERATIONS[case["op"]](case["input"])
        except Refusal as refusal:
            reply["error"] = refusal.args[0]
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
