"""The report's check: a written sentence may say only what its cited passages say."""

import re
from collections.abc import Sequence

from workstation.core.claims import Evidence
from workstation.core.scorers import Scorers
from workstation.evidence.instructions import is_instruction, without_instructions
from workstation.evidence.language import can_check
from workstation.evidence.quantities import dimension_of, find_quantities, stated_unit
from workstation.evidence.stance import figures_stand_in, in_notation_of, names_stand_in
from workstation.evidence.statements import premise_of
from workstation.evidence.words import plain_words

# A sentence that fails is replaced by its quotation, which costs little, so the bar is high.
ENTAILED = 0.8


def verify_sentence(
    sentence: str, evidence: Sequence[Evidence], scorers: Scorers, *, computed: Sequence[str] = ()
) -> bool:
    """Whether the quotations entail the sentence, and each of its numbers and names stands in them.

    `computed` holds what code has worked out from them, each as a figure or as a line of working. A sentence in a
    language that the models do not know passes only as a quotation.
    """
    sentence = " ".join(re.sub(r"\[\d+\]", "", sentence).split())
    quoted = [one for one in evidence if not is_instruction(one.quote)]
    if not quoted or not plain_words(sentence) or is_instruction(sentence):
        return False
    if any(plain_words(sentence) == plain_words(one.quote) for one in quoted):
        return True
    premises = list(dict.fromkeys(map(premise_of, quoted)))
    said = " \n".join([*premises, *computed])
    around = " \n".join(without_instructions(one.passage.text) for one in quoted)
    if not (figures_stand_in(sentence, said) and names_stand_in(sentence, f"{said}\n{around}")):
        return False
    if _changes_a_unit(sentence, premises):
        return False
    if not can_check(sentence, scorers) or not all(can_check(premise, scorers) for premise in premises):
        return False
    tried = dict.fromkeys([" ".join([*premises, *computed]), *premises])
    return any(
        scorers.entail([(premise, in_notation_of(premise, sentence))])[0].entails >= ENTAILED for premise in tried
    )


def _changes_a_unit(sentence: str, premises: Sequence[str]) -> bool:
    """Whether a bare figure from a table that is in one unit is given in another."""
    for amount in (one for one in find_quantities(sentence) if one.unit):
        for premise in premises:
            is_bare = any(not one.unit and one.value == amount.value for one in find_quantities(premise))
            if is_bare and dimension_of(stated_unit(premise)) not in ("", amount.dimension):
                return True
    return False
