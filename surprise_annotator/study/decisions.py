"""What the lead has decided about a round's results, and what is remembered of people across rounds."""

from dataclasses import dataclass, field

from surprise_annotator.study.mentions import PersonName, SourceName, TypedText

# These are offered as choices, so that a lead seldom has to type a reason.
REASONS_FOR_PEOPLE = (
    "Failed the attention checks",
    "Worked too fast to have read the texts",
    "Gave nearly the same rating throughout",
    "Misunderstood the instructions",
    "Knew who wrote the endings",
    "Did not meet the conditions for taking part",
)
GIVES_A_SOURCE_AWAY = "The text gives a source away"
REASONS_FOR_STEMS = ("An ending is cut off or faulty", GIVES_A_SOURCE_AWAY, "The story is too well known")
RETURNED = "Returned the study on Prolific"
USUAL_REASONS = (*REASONS_FOR_PEOPLE, *REASONS_FOR_STEMS, RETURNED)

NOT_SUBMITTED = "not submitted"  # the reason why a draft is left out


@dataclass(frozen=True)
class Exclusion:
    """An annotator, a stem or one ballot that the results leave out. For a ballot, both the annotator and the stem are
    set."""

    annotator: PersonName = ""
    stem_id: str = ""
    reason: TypedText = ""

    @property
    def subject(self) -> str:
        if self.annotator and self.stem_id:
            return f"the ballot of {self.annotator} on stem {self.stem_id}"
        return f"annotator {self.annotator}" if self.annotator else f"stem {self.stem_id}"


@dataclass(frozen=True)
class Discussion:
    """The consensus and the note that a calibration meeting recorded on one ending."""

    stem_id: str
    source: SourceName
    consensus: dict[str, int] = field(default_factory=dict)  # a point, by the criterion's key
    note: TypedText = ""

    @property
    def ending(self) -> tuple[str, str]:
        return self.stem_id, self.source


@dataclass(frozen=True)
class Erasure:
    """What is left of a person who withdrew: enough to turn their packets away, and to keep their code unused."""

    owners: tuple[str, ...]  # see `Packet.owner`
    rounds: tuple[int, ...] = ()  # the numbers of those in which they had answered
    code: str = ""
    game_task: str = ""  # A player is known by this, as two copies of the study may give one number to two people.
