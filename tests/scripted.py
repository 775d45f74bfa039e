"""A language model that says what it is told to, for testing the logic around it."""

import json
import re

from pydantic import ValidationError

from workstation.core.errors import Cancelled, ModelFailed
from workstation.core.scorers import Reply, Said
from workstation.roles.prompted import prompts

TASKS = {
    "enough": (prompts.ENOUGH, prompts.MENTIONED),
    "read": tuple(prompts.READ.values()),
    "all_of_it": (prompts.ALL_OF_IT,),
    "true": (prompts.TRUE,),
    "decide": (prompts.DECIDE,),
    "write": (prompts.WRITE.partition("{")[0], prompts.WRITE_ON.partition("{")[0]),
}
SYSTEMS = {
    prompts.PLAN: "plan",
    prompts.CHAIN_SYSTEM: "chain",
    prompts.REWORD: "reword",
    prompts.TRANSLATE: "translate",
    prompts.TRANSLATE_A_STATEMENT: "in_english",
    prompts.RULE_SYSTEM: "rule",
}


def task_of(prompt):
    last = prompt.user.rpartition("\n")[2]
    if last == prompts.MEND:
        return "mend"
    if last.endswith(prompts.HEAD.partition("}")[2]):
        return "head"
    return SYSTEMS.get(prompt.system) or next(name for name, texts in TASKS.items() if last.startswith(texts))


def number_of(words, prompt):
    """The number that the prompt gives the sentence with these words, or 0."""
    found = re.search(rf"(?m)^\[(\d+)\] .*{re.escape(words)}", prompt.user)
    return int(found[1]) if found else 0


def reads(words, answer):
    return lambda prompt: f"{answer} [{number_of(words, prompt)}]"


class ScriptedModel:
    """Each task's reply is a text, a dict, an exception to raise, or a function of the prompt that gives one of these.

    It finds that the sentences are `enough`, and has no heading, unless told otherwise. Any other task with no reply,
    and a dict that does not fit its shape, raise `ModelFailed`, as the real client would.
    """

    name = "scripted"

    def __init__(self, *, seconds_a_call=0.0, **replies):
        self.replies = {"enough": "Yes", "head": ""} | replies
        self.prompts = []
        self.seconds_a_call = seconds_a_call

    @property
    def tasks(self):
        return [task_of(prompt) for prompt in self.prompts]

    def warm(self, cancel=None, seconds=None):
        pass

    def estimate_seconds(self, prompt):
        return self.seconds_a_call

    def say(self, prompt, *, seconds=None, cancel=None):
        text = self._reply(prompt, cancel)
        return self._counted(Said(text, {re.match(r"\w*", text)[0]: 0.0}), prompt, text)

    def ask(self, prompt, shape, *, seconds=None, cancel=None, on_text=None):
        text = json.dumps(self._reply(prompt, cancel))
        try:
            return self._counted(shape.model_validate_json(text), prompt, text)
        except ValidationError as error:
            raise ModelFailed(f"The reply does not fit {shape.__name__}.") from error

    def _reply(self, prompt, cancel):
        if cancel is not None and cancel.is_set():
            raise Cancelled("Stopped.")
        self.prompts.append(prompt)
        reply = self.replies.get(task_of(prompt), ModelFailed("The script has no reply."))
        reply = reply(prompt) if callable(reply) else reply
        if isinstance(reply, BaseException):
            raise reply
        return reply

    def _counted(self, value, prompt, text):
        return Reply(value, len(f"{prompt.system} {prompt.user}".split()), len(text.split()), self.seconds_a_call)
