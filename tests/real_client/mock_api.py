"""A stand-in for the Messages API, on loopback."""

import contextlib
import http.server
import json
import threading
from dataclasses import dataclass

ANSWER_TOOL = "StructuredOutput"
REPLY = "The mock's reply."


@dataclass
class Request:
    tools: list
    text: str
    """Every string of the request: system prompt, messages and tool descriptions."""


class MockApi(http.server.ThreadingHTTPServer):
    """Gives `answer` through the answer tool where that is offered, and `REPLY` elsewhere."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answer = {}
        self.accepts_key = True

    @property
    def tools(self):
        return {tool for request in self.requests for tool in request.tools}

    @property
    def text(self):
        return "\n".join(request.text for request in self.requests)


@contextlib.contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request([tool["name"] for tool in body.get("tools", [])], _strings(body))
        self.server.requests.append(request)
        if not self.server.accepts_key:
            self._refuse(401, "authentication_error", "invalid x-api-key")
        elif self.path.partition("?")[0] != "/v1/messages":
            self._refuse(404, "not_found_error", "Not found")
        else:
            answer = self.server.answer if ANSWER_TOOL in request.tools else None
            events = _events(body["model"], len(self.server.requests), answer)
            stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            self._send(200, "text/event-stream", stream)

    def _refuse(self, status, kind, message):
        error = {"type": "error", "error": {"type": kind, "message": message}}
        self._send(status, "application/json", json.dumps(error))

    def _send(self, status, content_type, text):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


def _strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(_strings, value)) if isinstance(value, list) else str(value)


def _events(model, number, answer):
    if answer is None:
        block, stop = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": REPLY}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": ANSWER_TOOL, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(answer)}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]
