"""How fast the language model is on this machine, learnt from its calls."""

from dataclasses import dataclass
from itertools import takewhile

from workstation.core.scorers import Prompt

# The newest call's weight in each average: high, since a run makes few calls and the machine's load changes.
_NEWEST = 0.6
# A prompt with fewer new tokens than this is mostly overhead, and says little about the rate.
_MIN_TOKENS = 16


@dataclass
class Speed:
    """Until a call is measured, the figures are those of a 1.7B model on two cores."""

    prompt_rate: float = 30.0
    """Tokens a second."""
    output_rate: float = 10.0
    characters_a_token: float = 3.5
    share_used: float = 0.7
    """How much of its token cap a reply takes."""
    calls: int = 0
    _cached: str = ""

    def estimate_seconds(self, prompt: Prompt) -> float:
        return self._new_tokens(prompt) / self.prompt_rate + self.share_used * prompt.max_tokens / self.output_rate

    def record(self, prompt: Prompt, tokens: tuple[int, int], seconds: tuple[float, float]) -> None:
        """Each pair is for the prompt and for the output, as Ollama counts them."""
        if tokens[0]:
            self.characters_a_token = self._blend(self.characters_a_token, len(_text(prompt)) / tokens[0])
        # Ollama counts the tokens that it had cached, but spends no time on them.
        if (new := self._new_tokens(prompt)) >= _MIN_TOKENS and seconds[0] > 0:
            self.prompt_rate = 1 / self._blend(1 / self.prompt_rate, seconds[0] / new)
        if tokens[1] and seconds[1] > 0:
            self.output_rate = 1 / self._blend(1 / self.output_rate, seconds[1] / tokens[1])
            self.share_used += (min(1.0, tokens[1] / prompt.max_tokens) - self.share_used) * _NEWEST
        self._cached = _text(prompt)
        self.calls += 1

    def record_timeout(self, prompt: Prompt, seconds: float) -> None:
        """A call that ran out of time shows that such a call takes at least that long."""
        slower = max(1.0, seconds / self.estimate_seconds(prompt))
        self.prompt_rate /= slower
        self.output_rate /= slower

    def _new_tokens(self, prompt: Prompt) -> float:
        text = _text(prompt)
        shared = sum(1 for _ in takewhile(bool, map(str.__eq__, text, self._cached)))
        return (len(text) - shared) / self.characters_a_token

    def _blend(self, old: float, new: float) -> float:
        return old + (new - old) * _NEWEST if self.calls else new


def _text(prompt: Prompt) -> str:
    return f"{prompt.system}\n{prompt.user}"
