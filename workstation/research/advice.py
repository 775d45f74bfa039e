"""The model's plan and its review of each cycle. They add to the built-in plan, and never take its place."""

from workstation.core.documents import Hit
from workstation.core.plain import one_line
from workstation.core.scorers import Prompt
from workstation.evidence.words import content_words
from workstation.research import prompts
from workstation.research.advisor import Advisor
from workstation.research.agenda import asked, next_queries
from workstation.research.inquiry import Inquiry
from workstation.research.plan import Query
from workstation.research.track import Track

TITLES_SHOWN = 3
PLAN_TOKENS = 120
NO_WAIT_SECONDS = 4.0
# A chain of the model's must ask about this share of the question's words, or it answers another question.
FAITHFUL = 0.75
MOST_TOPICS = 4
MOST_REVIEWS = {"auto": 1, "quick": 0, "standard": 3, "deep": 50}


def plan_at_the_start(inquiry: Inquiry, advisor: Advisor) -> None:
    """A slow model plans a look-up only once the built-in plan has failed, which for most it does not."""
    model, is_survey = advisor.model, inquiry.root.topic.operation == "survey"
    if model is None:
        return
    seconds = model.estimate_seconds(Prompt(prompts.PLAN, inquiry.root.topic.text, PLAN_TOKENS))
    is_fast = inquiry.journal.once(("plans at once",), bool, lambda: seconds <= NO_WAIT_SECONDS)
    if is_fast or is_survey or inquiry.depth in ("standard", "deep"):
        _add_model_plan(inquiry, advisor)


def _add_model_plan(inquiry: Inquiry, advisor: Advisor) -> None:
    root, advisor.has_planned = inquiry.root, True
    looked = inquiry.journal.once(
        ("first look", root.topic.text), list[Hit], lambda: inquiry.shelf.search(root.topic.text, limit=6)
    )
    titles = list(dict.fromkeys(one_line(hit.passage.document.meta.title, 50) for hit in looked))[:TITLES_SHOWN]
    reply = advisor.ask(
        "plan",
        Prompt(prompts.PLAN, f"Documents: {'; '.join(titles)}\nQuestion: {root.topic.text}", PLAN_TOKENS),
        prompts.Plan,
    )
    if reply is None:
        return
    steps = [step for step in map(one_line, reply.steps) if content_words(step)]
    said = set(content_words(" ".join(steps)))
    is_chain = len(steps) > 1 and "#" not in steps[0] and all("#" in step for step in steps[1:])
    faithful = len(said & root.question.words) >= FAITHFUL * len(root.question.words)
    if is_chain and faithful and root.topic.operation == "look_up":
        inquiry.add(inquiry.parse(steps[0]), root, author="model", private=True, later_steps=tuple(steps[1:]))
    elif root.topic.operation == "survey":
        for step in steps:
            _add_survey_topic(inquiry, root, step)
    else:
        for step in steps:
            _suggest(inquiry, root, step.replace("#", ""))


def review(inquiry: Inquiry, advisor: Advisor) -> None:
    """Asks what is answered, irrelevant or new, and for better queries, once the built-in leads have had their turn."""
    if advisor.model is None:
        return
    waiting = [
        track
        for track in inquiry.tracks.values()
        if track.sent and (track.topic.status in ("partial", "open", "no_sources") or track.growing)
    ]
    untried = any(
        not track.sent or query.move == "follow"
        for track in inquiry.tracks.values()
        for query in next_queries(inquiry, track)
    )
    is_survey = inquiry.root.topic.operation == "survey"
    is_settled = all(track.topic.status == "answered" for track in asked(inquiry))
    if not waiting or ((untried or is_settled) and not is_survey) or advisor.reviews >= MOST_REVIEWS[inquiry.depth]:
        return
    advisor.reviews += 1
    if not advisor.has_planned:
        _add_model_plan(inquiry, advisor)
        return
    waiting = waiting[:3]
    lines = [f"{n}. {track.topic.text}\n   {_best_sentence(track)}" for n, track in enumerate(waiting, 1)]
    reply = advisor.ask("review", Prompt(prompts.REVIEW, "\n".join(lines), 50 + 40 * len(waiting)), prompts.Review)
    if reply is None:
        return
    for track, verdict in zip(waiting, reply.topics, strict=False):
        # The model may end the work on a topic, but only evidence answers one, and only the user drops their own.
        if verdict.state == "answered" and track.assessment.claims and track.topic.author != "user":
            track.closed = True
        elif (
            verdict.state == "irrelevant"
            and track.topic.author in ("model", "evidence")
            and not track.assessment.claims
        ):
            inquiry.drop(track)
        else:
            _suggest(inquiry, track, one_line(verdict.query))
    for text in reply.new:
        (_add_survey_topic if is_survey else _suggest)(inquiry, inquiry.root, one_line(text))


def _best_sentence(track: Track) -> str:
    best = max(track.findings, key=lambda finding: finding.strength, default=None)
    return one_line(best.statement, 200) if best else "(nothing)"


def _suggest(inquiry: Inquiry, track: Track, text: str) -> None:
    if content_words(text):
        within = track.scope.documents if track.scope.strict else ()
        track.suggested.append(
            Query(text, track.id, "pivot", inquiry.private or track.topic.private, within, author="model")
        )


def _add_survey_topic(inquiry: Inquiry, root: Track, text: str) -> None:
    own = [child.question.words for child in inquiry.children(root) if child.topic.author == "model"]
    question = inquiry.parse(text.replace("#", ""))
    if len(own) < MOST_TOPICS and question.words and question.words not in (root.question.words, *own):
        inquiry.add(question, root, "survey", author="model", private=True, scope=root.scope)
