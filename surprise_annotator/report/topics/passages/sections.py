"""Suspense through the stories as sections, for the dashboard, the terminal and every report format."""

from __future__ import annotations

import math
from textwrap import shorten
from typing import TYPE_CHECKING

from surprise_annotator.analysis.agreement.criteria import ACCEPTABLE_ALPHA, GOOD_ALPHA
from surprise_annotator.analysis.passages.curves import RUNNING, Curve, Curves, Reveal
from surprise_annotator.analysis.passages.drift import BeyondDrift
from surprise_annotator.analysis.plumbing.resampling import MIN_RESAMPLED_STEMS
from surprise_annotator.analysis.plumbing.values import Correlation, Missing, known, significant
from surprise_annotator.report.cells import (
    Entry,
    between,
    coefficient,
    columns,
    interval,
    number,
    p_value,
    tabulate,
)
from surprise_annotator.report.description import Chart, Number, Section, Table, count
from surprise_annotator.report.palette import MARKERS, Palette
from surprise_annotator.report.phrases import data_notes, direction
from surprise_annotator.suspense_ratings import BELIEFS
from surprise_annotator.text.words import bounded, counted, listed, p_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEASURES = {
    "uncertainty": "Uncertainty",
    "surprise": "Surprise",
    "next_change": "Next change (hindsight)",
    "closing_suspense": "Closing suspense",
}
OUTCOMES = {"predictable": "Predictability", "most": "Share of most votes", "least": "Share of least votes"}
MAX_CURVES = 40  # in one report
ONE_READER = Missing("An interval needs two readers of the passage.")


def passage_sections(curves: Curves) -> list[Section]:
    """The findings, then each stem's curve, which a longer report keeps for its supplement."""
    shown = curves.stems[:MAX_CURVES]
    blocks: list[str | Chart | Table] = []
    if len(curves.stems) > len(shown):
        blocks.append(f"These are the first {len(shown)} stems. The dashboard and the JSON output have them all.")
    for place, curve in enumerate(shown, start=1):
        blocks += [curve_chart(curve, curves.scale, place), curve_finding(curve), passage_table(curve, place)]
    return [*finding_sections(curves), Section("Suspense curves", tuple(blocks), level=2)]


def finding_sections(curves: Curves) -> list[Section]:
    sections = [_overview(curves)]
    if curves.tracking:
        sections.append(_tracking(curves))
    if not isinstance(curves.reveal, Missing):
        sections.append(_reveal(curves.reveal))
    return sections


def curve_finding(curve: Curve) -> str:
    start = f"In “{curve.title}” ({counted(curve.readers, 'reader')}), mean suspense"
    if curve.peak.mean == curve.trough.mean:
        return f"{start} stays at {Number(curve.peak.mean)}."
    return (
        f"{start} is highest after passage {curve.peak.passage} ({Number(curve.peak.mean)}) and lowest after "
        f"passage {curve.trough.passage} ({Number(curve.trough.mean)})."
    )


def curve_chart(curve: Curve, scale: tuple[int, int], place: int = 1, marked: int | None = None) -> Chart:
    """Draw a stem's curve. `marked` is a passage to point out."""
    rows, question = curve.passages, curve.question
    beliefs = [column for column in BELIEFS if column in rows]
    size = 4 if len(rows) <= 25 else 0

    def draw(figure: Figure, palette: Palette) -> None:
        heights = [3, 2, 2] if beliefs else [1]
        panels = figure.subplots(len(heights), 1, sharex=True, squeeze=False, height_ratios=heights).ravel()
        top, passage = panels[0], rows["passage"]
        top.fill_between(passage, rows["ci_low"], rows["ci_high"], color=palette.ink, alpha=0.13, linewidth=0)
        top.plot(passage, rows["mean"], "o-", color=palette.ink, markersize=size or 2)
        top.set(ylabel="Suspense", ylim=(scale[0] - 0.15, scale[1] + 0.15))
        top.locator_params(integer=True, min_n_ticks=1)
        if beliefs:
            names = [column.replace("belief_", "Answer ") for column in beliefs]
            if question:
                names = [shorten(option, 34, placeholder="…") for option in question.options]
                if question.truth is not None:
                    names[question.truth] += " (true)"
            for axes, lines, labels, label, highest in (
                (panels[1], beliefs, names, "Belief, points", 100),
                (panels[2], RUNNING, [MEASURES[measure] for measure in RUNNING], "Measures", 1),
            ):
                for marker, column in zip(MARKERS, lines, strict=False):
                    axes.plot(passage, rows[column], marker=marker, markersize=size * 0.8, linewidth=1.1)
                axes.set(ylabel=label, ylim=(-0.05 * highest, 1.05 * highest))
                axes.legend(axes.lines, labels, loc="lower left", bbox_to_anchor=(0, 0.98), ncols=2, fontsize="small")
        for axes in panels:
            axes.grid(axis="y")
            if marked:
                axes.axvspan(marked - 0.3, marked + 0.3, color=palette.series[0], alpha=0.18, linewidth=0)
        panels[-1].set_xlabel("Passage")
        figure.align_ylabels()

    caption = f"“{curve.title}”: mean suspense after each passage, with its 95% interval."
    if question:
        caption += f" Below, readers’ mean beliefs about “{question.text}”, and the measures made from them."
    return Chart(f"Suspense curve {place}", caption, draw, 4.8 if beliefs else 2.5)


def passage_table(curve: Curve, place: int = 1) -> Table:
    has_text = curve.passages["text"].notna().any()
    heads = columns("Passage", "Readers", "Suspense", "95% CI")
    if has_text:
        heads += columns("Text")
    rows = []
    for passage in curve.passages.to_dict("records"):
        row: list[Entry] = [count(passage["passage"]), count(passage["n"]), number(passage["mean"])]
        row.append(ONE_READER if math.isnan(passage["ci_low"]) else between(passage["ci_low"], passage["ci_high"]))
        if has_text:
            row.append(_both_ends(passage["text"] or ""))
        rows.append(row)
    return tabulate(f"Passages {place}", f"“{curve.title}”, passage by passage.", heads, rows)


def _both_ends(text: str, length: int = 60) -> str:
    # The rating follows the passage's last words, so they matter as much as its first.
    text = " ".join(text.split())
    if len(text) <= 2 * length:
        return text
    return f"{text[:length].rsplit(' ', 1)[0]} … {text[-length:].split(' ', 1)[-1]}"


def _agreement_finding(curves: Curves) -> str:
    alpha, shape = curves.agreement.alpha_ordinal, curves.agreement.shape_r
    if isinstance(alpha, Missing):
        return alpha.reason
    if alpha >= GOOD_ALPHA:
        level = "well"
    elif alpha >= ACCEPTABLE_ALPHA:
        level = "tentatively"
    else:
        level = "poorly"
    finding = f"Readers agreed {level} on how much suspense a passage held (ordinal α = {bounded(alpha)})."
    if not isinstance(shape, Missing):
        finding += f" On average, one reader’s curve followed the others’ mean with r = {bounded(shape)}."
    return finding


def _stems_table(curves: Curves) -> Table:
    has_closing = any(not isinstance(curve.closing_suspense, Missing) for curve in curves.stems)
    heads = columns("Stem", "Readers")
    heads += columns("Passage", "Mean", group="Peak")
    heads += columns("Passage", "Mean", group="Trough")
    heads += columns("α", "r", group="Agreement")
    notes = ["α is Krippendorff’s ordinal alpha. r is a reader’s correlation with the mean of the others, averaged."]
    if has_closing:
        heads += columns("Closing suspense", "Reveal surprise")
        notes.append(
            "Closing suspense is the expected distance from the last beliefs to certainty. Reveal surprise is "
            "their distance from the true answer. Both run from 0 to 1."
        )
    rows = []
    for curve in curves.stems:
        row: list[Entry] = [curve.title, count(curve.readers)]
        row += [count(curve.peak.passage), number(curve.peak.mean)]
        row += [count(curve.trough.passage), number(curve.trough.mean)]
        row += [coefficient(curve.agreement.alpha_ordinal), coefficient(curve.agreement.shape_r)]
        if has_closing:
            row += [number(curve.closing_suspense), number(curve.reveal_surprise)]
        rows.append(row)
    return tabulate("Suspense by stem", "Suspense in each stem, and how far its readers agree.", heads, rows, *notes)


def _overview(curves: Curves) -> Section:
    basis = (
        f"This rests on {counted(curves.ratings, 'rating')} by {counted(curves.readers, 'reader')} of "
        f"{counted(len(curves.stems), 'stem')}, on a scale of {curves.scale[0]}–{curves.scale[1]}."
    )
    notes = " ".join([basis, *data_notes(curves.simulated, curves.left_out)])
    return Section("Suspense, passage by passage", (_agreement_finding(curves), notes, _stems_table(curves)))


def _tracking_finding(curves: Curves) -> str:
    # Closing suspense is of last passages alone, so it is not among them.
    tests = {measure: found.beyond_drift for measure, found in curves.tracking.items()}
    links = {MEASURES[measure]: link for measure, link in tests.items() if not isinstance(link, Missing)}
    reasons = [link.p.reason for link in links.values() if isinstance(link.p, Missing)]
    if len(reasons) == len(links):
        return " ".join(["No belief measure can be said to follow suspense.", *dict.fromkeys(reasons)])
    clear = [
        f"{name.lower()} {'rises' if known(link.r) > 0 else 'falls'} as suspense rises (r = {bounded(known(link.r))})"
        for name, link in links.items()
        if significant(link.p_fdr)
    ]
    found = listed(clear) if clear else "no belief measure clearly follows suspense"
    return f"Once the drift of the stories is taken out, {found}."


def _beyond_drift(link: BeyondDrift | Missing) -> tuple[Entry, ...]:
    return (link,) * 3 if isinstance(link, Missing) else (coefficient(link.r), interval(link.ci), p_value(link.p_fdr))


def _with_interval(estimate: Correlation) -> tuple[Entry, Entry]:
    return number(estimate.value), between(estimate.ci_low, estimate.ci_high)


def _tracking(curves: Curves) -> Section:
    heads = columns("Measure", "Passages")
    heads += columns("r", "95% CI", "p", group="Drift taken out")
    heads += columns("r", "95% CI", group="Passage means")
    heads += columns("r", "95% CI", group="Within a reading")
    table = tabulate(
        "Belief measures",
        "How well each belief measure tracks rated suspense.",
        heads,
        [
            (
                MEASURES[measure],
                count(found.passages),
                *_beyond_drift(found.beyond_drift),
                *_with_interval(found.r),
                *_with_interval(found.r_within),
            )
            for measure, found in curves.tracking.items()
        ],
        "Uncertainty is the entropy of a reader’s beliefs, and surprise their change since the passage before. "
        "Next change is the other readers’ surprise at the next passage: a stand-in, known only in hindsight, "
        "for the change that a reader expects. Closing suspense is of last passages only.",
        "Suspense and beliefs both drift as a story goes on, which alone makes them correlate. The finding rests on "
        "passage means minus the mean of their stem and of their place in the story. Its p is from a jackknife over "
        "stems, with Benjamini and Hochberg’s correction across the measures. The other intervals come from "
        f"resampling stems. All need {MIN_RESAMPLED_STEMS} stems.",
    )
    return Section("Beliefs and suspense", (_tracking_finding(curves), table), 2)


def _reveal_finding(reveal: Reveal) -> str:
    clauses = []
    for outcome, found in reveal.relations.items():
        if not isinstance(found.rho, Missing) and not isinstance(found.p, Missing):
            evidence = f"ρ = {bounded(found.rho)}, {p_text(found.p)}"
            clauses.append(f"{direction(found.rho, found.p)} {OUTCOMES[outcome].lower()} ({evidence})")
    if not clauses:
        return "Relating reveal surprise to the original endings needs four stems, and answers that vary."
    return f"Where the true answer surprised readers more, the original ending had {'; '.join(clauses)}."


def _reveal(reveal: Reveal) -> Section:
    def draw(figure: Figure, palette: Palette) -> None:
        panels = figure.subplots(1, len(reveal.relations), sharex=True, squeeze=False).ravel()
        for axes, outcome in zip(panels, reveal.relations, strict=True):
            axes.plot(reveal.stems["reveal_surprise"], reveal.stems[outcome], "o", color=palette.series[0], alpha=0.8)
            axes.set(title=OUTCOMES[outcome], xlim=(-0.05, 1.05))
            if outcome != "predictable":
                axes.set_ylim(-0.05, 1.05)
        figure.supxlabel("Reveal surprise", size="medium")

    caption = f"Reveal surprise against the ratings and votes of the original ending ({', '.join(reveal.sources)})"
    table = tabulate(
        "Reveal surprise",
        f"{caption}.",
        columns("Original ending", "Stems", "Spearman’s ρ", "p"),
        [
            (OUTCOMES[outcome], count(found.stems), coefficient(found.rho), p_value(found.p))
            for outcome, found in reveal.relations.items()
        ],
        "p is from a permutation test. Where readers went on to rate the endings, both sides come from them.",
    )
    chart = Chart("Reveal surprise", f"{caption}, a point per stem.", draw, 2.3)
    return Section("Reveal surprise and the original ending", (_reveal_finding(reveal), chart, table), 2)
