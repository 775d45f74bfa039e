"""The prompted Judge. Each verdict is one token, whose probability is measured."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workstation.core.plain import one_line
from workstation.core.scorers import Prompt, Scorers
from workstation.roles.built_in.judge import BuiltInJudge, about_something_else, other_figure, yes_or_no
from workstation.roles.prompted import prompts
from workstation.roles.prompted.calls import Caller
from workstation.roles.prompted.reader import WORTH_ASKING
from workstation.roles.prompted.tracing import drawn_from
from workstation.roles.protocols import CONTRADICTED, SUPPORTED, Pick, Ruling, Stage
from workstation.roles.sureness import Signs, logistic, second_opinion, sureness
from workstation.text.language import can_check
from workstation.text.sentences import Sentence

# The model is asked about a statement only where the built-in ruling lies this near a threshold.
CLOSE_CALL = 0.08
LONGEST_PREMISE = 1200
VERDICT_TOKENS, TRANSLATION_TOKENS = 32, 80


@dataclass(frozen=True)
class PromptedJudge:
    caller: Caller
    built_in: BuiltInJudge
    scorers: Scorers

    def decide(self, question: str, sentences: Sequence[Sentence]) -> Pick:
        yes, settled = self.built_in.weigh(question, sentences) or (0.5, 0.5)
        if signs := self.measure(question, sentences, settled):
            if (settled := sureness("model_closed", signs)) < WORTH_ASKING:
                return Pick()
            ids, signs = self.verdict(question, sentences, yes)
            if signs:
                pick = yes_or_no(ids or (0,), sureness("model_closed_yes", signs), settled)
                agrees = float((yes >= 0.5) == (pick.answer == "Yes"))
                return replace(pick, by_model=True, signs={**pick.signs, "agrees": agrees})
        return self.built_in.decide(question, sentences)

    def measure(self, question: str, sentences: Sequence[Sentence], settled: float) -> Signs:
        """The built-in Judge's chance is the second witness. Empty if the model gave no reply."""
        said = self.caller.say("judge", prompts.about(sentences, question, prompts.MENTIONED, 1))
        return {"mentioned": prompts.lead_of(said), "built_in": second_opinion(settled)} if said else {}

    def verdict(self, question: str, sentences: Sequence[Sentence], yes: float) -> tuple[tuple[int, ...], Signs]:
        """The sentences that the model gives as its reason, and the signs of a yes."""
        said = self.caller.say("answer", prompts.about(sentences, question, prompts.DECIDE, VERDICT_TOKENS))
        if said is None:
            return (), {}
        ids = drawn_from(prompts.plain(said), question, sentences, prompts.cited(said.text, sentences))
        return ids, {"lead": prompts.lead_of(said), "built_in": second_opinion(yes)}

    def rule(self, statement: str, premise: str) -> Ruling:
        # A small model translates well, and judges badly from one language to another.
        if can_check(premise, self.scorers.languages) and not can_check(statement, self.scorers.languages):
            statement = self._in_english(statement)
        is_known = all(can_check(text, self.scorers.languages) for text in (statement, premise))
        ruling = self.built_in.rule(statement, premise) if is_known else Ruling()
        is_close = min(abs(ruling.supports - SUPPORTED), abs(ruling.contradicts - CONTRADICTED)) < CLOSE_CALL
        if (is_known and not is_close) or about_something_else(statement, premise):
            return ruling
        # The model may settle a doubt. It may not see support where the entailment model saw a contradiction.
        if ruling.supports >= ruling.contradicts:
            chance = 0.0 if other_figure(statement, premise) else self._chance(prompts.SUPPORTS, statement, premise)
            return ruling if chance is None else Ruling(chance, min(ruling.contradicts, 1 - chance))
        chance = self._chance(prompts.CONTRADICTS, statement, premise)
        return ruling if chance is None else Ruling(ruling.supports, chance)

    def verify(self, statement: str, sentences: Sequence[Sentence]) -> Ruling:
        chances = self.built_in.chances(statement, sentences)
        if signs := self.signs_of(statement, sentences, chances):
            chances = sureness("model_supports", signs), sureness("model_contradicts", signs)
        return self.built_in.conclude(statement, sentences, *chances)

    def signs_of(self, statement: str, sentences: Sequence[Sentence], built_in: tuple[float, float]) -> Signs:
        """The built-in Judge's chances are the second witness. Empty if the model gave no reply."""
        signs = dict(zip(("supports", "contradicts"), map(second_opinion, built_in), strict=True))
        for name, task in (("all_of_it", prompts.ALL_OF_IT), ("true", prompts.TRUE)):
            if not (said := self.caller.say("judge", prompts.about_a_claim(sentences, statement, task))):
                return {}
            signs[name] = prompts.lead_of(said)
        return signs | {"false": max(-signs["true"], 0)}

    def asserts(self, sentence: str) -> bool:
        return self.built_in.asserts(sentence)

    def stage(self, sentence: str) -> Stage:
        return self.built_in.stage(sentence)

    def _in_english(self, statement: str) -> str:
        said = self.caller.say("judge", Prompt(prompts.TRANSLATE_A_STATEMENT, statement, TRANSLATION_TOKENS, ("\n",)))
        # Half of a statement may hold where the whole does not.
        return one_line(said.text).strip('"“”') or statement if said and said.whole else statement

    def _chance(self, task: str, statement: str, premise: str) -> float | None:
        text = f"Text: {one_line(premise, LONGEST_PREMISE)}\n\nStatement: {statement}\n{task}"
        said = self.caller.say("judge", Prompt(prompts.RULE_SYSTEM, text, 1))
        return logistic(prompts.yes_odds(said) / 2) if said else None
