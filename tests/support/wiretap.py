"""Records every byte that a server sends to each browser, and searches it for secrets."""

import bisect
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field

_NUMBER = r"\d+(?:\.\d+)?"


@dataclass
class Answer:
    path: str
    status: int = 0
    headers: dict = field(default_factory=dict)
    body: bytes = b""

    @property
    def kind(self):
        return self.headers.get("Content-Type", "").partition(";")[0]

    @property
    def documents(self):
        if self.kind == "text/event-stream":
            return [json.loads(data) for data in re.findall(b"^data: (.*)$", self.body, re.MULTILINE)]
        return [json.loads(self.body)] if self.kind == "application/json" and self.body else []


def tap_wires(app):
    """Gives the answers by user agent, which fill as they are sent. Streams are included."""
    answers, serve = defaultdict(list), app.wsgi_app

    def tapped(environ, start_response):
        answer = Answer(environ["PATH_INFO"])
        answers[environ.get("HTTP_USER_AGENT")].append(answer)

        def start(status, headers, *more):
            answer.status, answer.headers = int(status[:3]), dict(headers)
            return start_response(status, headers, *more)

        chunks = serve(environ, start)
        try:
            for chunk in chunks:
                answer.body += chunk
                yield chunk
        finally:
            getattr(chunks, "close", lambda: None)()

    app.wsgi_app = tapped
    return answers


def leaves(answers):
    """Each distinct text, number and flag in the answers, with the name of its field."""

    def walk(name, value):
        if isinstance(value, dict):
            # A card's figures are all called `value`, and say what they are in `key`.
            for key, inner in value.items():
                yield from walk(value["key"] if key in ("value", "full") and "key" in value else key, inner)
        elif isinstance(value, list):
            for inner in value:
                yield from walk(name, inner)
        elif value is not None:
            yield name, value

    return {leaf for answer in answers for document in answer.documents for leaf in walk("", document)}


def numbers(answers):
    """Without their signs, by field. Those in words come under `inches in words` and `in words`."""
    found = defaultdict(set)
    for name, value in leaves(answers):
        if isinstance(value, str):
            for number, unit in re.findall(rf"({_NUMBER})( in\b)?", value):
                found["inches in words" if unit else "in words"].add(float(number))
        elif not isinstance(value, bool):
            found[name].add(abs(value))
    return found


def near_any(values, secrets, within):
    ranked = sorted(secrets)
    return {
        value
        for value in values
        if bisect.bisect(ranked, value + within) > bisect.bisect_left(ranked, value - within)
    }
