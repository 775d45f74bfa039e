"""A language model that says what it is told to, for testing the logic around it."""

import json
from collections import deque

from pydantic import ValidationError

from workstation.core.errors import Cancelled, ModelFailed
from workstation.core.scorers import Reply


class ScriptedModel:
    """Each reply is a dict, an exception to raise, or a function of (prompt, shape) that gives one of these.

    A dict that does not fit the shape, and a call after the last reply, raise `ModelFailed`, as the real client would.
    """

    name = "scripted"

    def __init__(self, replies=(), *, seconds_a_call=0.0):
        self.replies = deque(replies)
        self.prompts = []
        self.shapes = []
        self.seconds_a_call = seconds_a_call

    def warm(self, cancel=None):
        pass

    def estimate_seconds(self, prompt):
        return self.seconds_a_call

    def ask(self, prompt, shape, *, seconds=None, cancel=None, on_text=None):
        if cancel is not None and cancel.is_set():
            raise Cancelled("Stopped.")
        self.prompts.append(prompt)
        self.shapes.append(shape)
        reply = self.replies.popleft() if self.replies else ModelFailed("The script has no more replies.")
        if callable(reply):
            reply = reply(prompt, shape)
        if isinstance(reply, BaseException):
            raise reply
        text = json.dumps(reply)
        if on_text:
            on_text(text)
        try:
            value = shape.model_validate_json(text)
        except ValidationError as error:
            raise ModelFailed(f"The reply does not fit {shape.__name__}.") from error
        return Reply(value, len(f"{prompt.system} {prompt.user}".split()), len(text.split()), self.seconds_a_call)
