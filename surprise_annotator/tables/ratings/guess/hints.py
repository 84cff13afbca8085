"""The words by which people head and fill their columns. They make a role likelier, and never settle it."""

import re

from surprise_annotator.tables.ratings.headings import without_prefix

_IN_HEADINGS = {
    "stem_id": "stem|stor(y|ie)|prompt|item|question|doc|document|article|passage|premise|context|title|tale|task"
    "|example|instance|plot|scenario|stimulus|query|qid",
    "source": "source|src|sys|system|model|author|writer|generator|method|variant|llm|engine|origin|condition|cond|arm",
    "annotator": "annotator|rater|judge|worker|participant|subject|subj|reader|user|username|coder|reviewer|evaluator"
    "|respondent|assessor|grader|labell?er|person|who|name|pid|email|expert|turker|place_in_list",
    "ending_id": "ending|sample|seed|generation|output|continuation|completion|candidate|run|take",
    "criterion": "criteri(on|a)|dimension|aspect|metric|measure|quality|attribute|facet|trait|scale|question",
    "most": "vot(e|ed|ing)|best|most|winner|win|won|prefer[a-z]*|chosen|choice|pick(ed)?|favou?rite|better|selected"
    "|top",
    "least": "worst|least|loser|worse|bottom",
    "rank": "rank(ed|ing)?|place(ment)?",
    "position": "position|pos|slot|order|shown",
    "key": "key|side|truth|real|is",
    "no rating": "u?id|elapsed|spent|created|updated|when|"
    "idx|index|row|trial|time|timestamp|second|sec|ms|rt|duration|word|length|age|year|date|count"
    "|number|no|batch|round|session|block|page|progress|status|finished|order|position|slot|mean|avg|total|sum|seed",
}
_HEADINGS = {role: re.compile(rf"(?<![a-z])({words})s?(id)?(?![a-z])") for role, words in _IN_HEADINGS.items()}
_CELLS = {
    "stem_id": re.compile(r"(s|p|q|t|d|i|stem|story|prompt|item|doc|text|task)[\W_]?\d+$"),
    "source": re.compile(
        r"(?<![a-z])(human|person|author|gold|reference|original|bot|ai|llm|machine|model|sys|system|base|baseline|ours"
        r"|claude|llama|gemini|gemma|mistral|qwen|phi|bart|deepseek)(?![a-z])|gpt"
    ),
    "annotator": re.compile(r"(r|w|a|u|j|ann|annotator|rater|worker|user|judge|reader|coder|subj\w*)[\W_]?\d+$|.+@.+"),
    "criterion": re.compile(
        r"coheren|fluen|relevan|consisten|surpris|twist|sense|creativ|quality|interest|engag|originality|clarity"
        r"|overall|readab|informativ|attractiv|understand|initiat|immutab|dictable"
        r"|grammar|empath|complex|predict|plausib|suspense|novelty|accura|factual|helpful|useful|valence|importan"
    ),
}


def heading_suggests(heading: str, role: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_prefix(heading[:200])).lower()
    return bool(_HEADINGS[role].search(words))


def cell_suggests(text: str, role: str) -> bool:
    find = _CELLS[role].match if role in ("stem_id", "annotator") else _CELLS[role].search
    return bool(find(text[:60].lower()))
