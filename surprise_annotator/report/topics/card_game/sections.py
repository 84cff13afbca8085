"""The card game's results as sections, for the dashboard, the terminal and every report format."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from surprise_annotator.analysis.card_game.comparison import ModelComparison
from surprise_annotator.analysis.card_game.conditions import HighLow, RuleDifference
from surprise_annotator.analysis.card_game.play_again import PlayAgain, Split
from surprise_annotator.analysis.card_game.search import Stimulus
from surprise_annotator.analysis.plumbing.values import Missing, significant
from surprise_annotator.analysis.results import limits
from surprise_annotator.report.cells import (
    between,
    coefficient,
    coefficient_interval,
    columns,
    number,
    p_value,
    tabulate,
)
from surprise_annotator.report.description import IntervalCell, Number, Section, Table, count, percent
from surprise_annotator.report.phrases import clearly_positive, data_notes, direction
from surprise_annotator.report.topics.card_game import charts
from surprise_annotator.report.topics.card_game.charts import FAMILIES, FAMILY, MODEL_NAMES
from surprise_annotator.text.words import bounded, counted, listed, p_text


def card_game_sections(comparison: ModelComparison) -> list[Section]:
    """The models, then each analysis of conditions that the data allows."""
    sections = [_models(comparison)]
    if not isinstance(comparison.high_low, Missing):
        sections.append(_high_low(comparison.high_low))
    if not isinstance(comparison.rule_difference, Missing):
        sections.append(_rules(comparison.rule_difference))
    if not isinstance(comparison.play_again, Missing):
        sections.append(_play_again(comparison.play_again))
    return sections


def _models(comparison: ModelComparison) -> Section:
    fits = [(MODEL_NAMES[model], FAMILY[model], fit) for model, fit in comparison.models.items()]
    notes = [
        "r is against the mean rating of each game and draw. The gain is in nats per rating, above answering at "
        "random, under a beta response model with one fitted parameter, A.",
        f"Intervals are from {comparison.resamples:,} resamples of players, so they hold for these games."
        if comparison.resamples
        else "There are no intervals: they need resampling, and five players or more.",
    ]
    if not isinstance(comparison.hybrid, Missing):
        fits.append(("Hybrid of heuristics", len(FAMILIES) - 1, comparison.hybrid))
        notes.append(
            "The hybrid’s five weights are fitted to these same ratings, which makes it look better than it is."
        )
    table = tabulate(
        "Suspense models",
        "The models of suspense against players’ ratings (Table 4 of Li, Bramley & Gureckis).",
        columns("Model", "Family", "r", "r, 95% CI", "Gain", "Gain, 95% CI", "A"),
        [
            (
                name,
                FAMILIES[family],
                coefficient(fit.r),
                coefficient_interval(limits(fit.r_ci_low, fit.r_ci_high)),
                number(fit.log_likelihood_gain, 3),
                between(fit.gain_ci_low, fit.gain_ci_high, 3),
                number(fit.sharpness),
            )
            for name, family, fit in fits
        ],
        *notes,
    )
    rated = comparison.trajectories[comparison.trajectories["n"] > 0]
    basis = (
        f"This rests on {counted(comparison.ratings, 'rating')} by {counted(comparison.participants, 'player')} of "
        f"{counted(len(rated), 'draw')} of {counted(rated['game'].nunique(), 'game')}."
    )
    return Section(
        "Suspense in the card game",
        (
            _verdict(comparison),
            " ".join([basis, *data_notes(comparison.simulated, comparison.left_out)]),
            charts.fits_chart(fits),
            table,
            charts.trajectories_chart(comparison),
        ),
    )


def _verdict(comparison: ModelComparison) -> str:
    models = comparison.models
    if isinstance(comparison.best, Missing):
        return comparison.best.reason
    best = models[comparison.best]
    assert not isinstance(best.r, Missing)  # it is the best by r
    if not clearly_positive(best.r, best.r_ci_low):
        return f"No model clearly follows the mean ratings. The highest correlation is {Number(best.r)}."
    text = f"{MODEL_NAMES[comparison.best]} follows the mean ratings most closely (r = {bounded(best.r)})"
    if isinstance(comparison.close_to_best, Missing):
        text += ", though without intervals its lead may be chance."
    elif comparison.close_to_best:
        text += f", but not clearly better than {listed([MODEL_NAMES[m] for m in comparison.close_to_best])}."
    else:
        text += ", clearly ahead of the other seven."
    likeliest = max(models, key=lambda model: models[model].log_likelihood_gain)
    if gain := models[likeliest].log_likelihood_gain:
        text += f" {MODEL_NAMES[likeliest]} has the highest likelihood for single ratings (gain {Number(gain, 3)})."
    if not isinstance(comparison.hybrid, Missing) and not isinstance(comparison.hybrid.r, Missing):
        text += f" A hybrid of the heuristics, fitted to these ratings, reaches r = {bounded(comparison.hybrid.r)}."
    return text


def _high_low(result: HighLow) -> Section:
    test = result.by_player
    finding = "more" if significant(test.p) else "no clearly greater"
    table = tabulate(
        "High against low",
        "One-sided Mann–Whitney tests of high against low predicted suspense.",
        columns("Unit") + columns("n", "Mean", group="High") + columns("n", "Mean", group="Low") + columns("U", "p"),
        [
            (
                unit,
                count(row.n_high),
                number(row.mean_high),
                count(row.n_low),
                number(row.mean_low),
                number(row.u, 1),
                p_value(row.p),
            )
            for unit, row in (("Players’ means", test), ("Single ratings", result.by_rating))
        ],
        "Li et al. test single ratings. One player’s ratings are not independent, so that p is too small.",
    )
    verdict = (
        f"Players reported {finding} suspense in the high-suspense games than in the low: "
        f"{Number(test.mean_high)} against {Number(test.mean_low)} ({p_text(test.p)})."
    )
    return Section("High against low suspense", (verdict, charts.high_low_chart(result), table), 2)


def _rules(result: RuleDifference) -> Section:
    verdict = (
        f"With the same cards, the rule clearly changed the ratings at {result.clear} of "
        f"{counted(len(result.points), 'draw')}."
    )
    correlations = {model: r for model, r in result.r.items() if not isinstance(r, Missing) and r > 0}
    if correlations:
        best = max(correlations, key=correlations.__getitem__)
        verdict += f" {MODEL_NAMES[best]} follows the differences most closely (r = {bounded(correlations[best])})."
    table = tabulate(
        "Rule differences",
        "Each model’s predicted difference between the rules, against the players’.",
        columns("Model", "r", f"Right direction, of {result.clear}"),
        [(MODEL_NAMES[model], number(r), count(result.right_direction[model])) for model, r in result.r.items()],
        "A change is clear where its 95% interval leaves out 0. Low-suspense games are left out, as in Li et al.",
    )
    return Section("Bust against no-bust", (verdict, charts.rules_chart(result), table), 2)


def _play_again(result: PlayAgain) -> Section:
    splits = {"By condition": result.by_condition, "By reported suspense": result.by_reported_suspense}
    groups = [(name, row) for name, split in splits.items() for row in split.bonuses]
    verdict = " ".join(
        [
            f"{result.played:,} of {counted(result.offered, 'player')} took one more game.",
            *(_effect(name, split) for name, split in splits.items()),
        ]
    )
    if not groups:
        return Section("Playing again", (verdict,), 2)
    table = tabulate(
        "Playing again",
        "Who took one more game.",
        columns("Groups", "Bonus")
        + columns("Played", "Of", group="High")
        + columns("Played", "Of", group="Low")
        + columns("Fisher p", "Separating interval"),
        [
            (
                name,
                row.bonus,
                count(row.high_played),
                count(row.high),
                count(row.low_played),
                count(row.low),
                p_value(row.fisher_p),
                percent(row.separating_interval),
            )
            for name, row in groups
        ],
        f"Reported suspense is high where a player’s mean rating is above the median, {Number(result.median)}.",
        "The separating interval is the widest pair of equal-tailed posterior intervals that do not overlap.",
    )
    chart = charts.play_again_chart(
        [(f"{name}, bonus: {row.bonus}" if row.bonus else name, row) for name, row in groups]
    )
    return Section("Playing again", (verdict, chart, table), 2)


def _effect(name: str, split: Split) -> str:
    effect = split.effect
    if isinstance(effect, Missing):
        return f"{name}, there is no estimate. {effect.reason}"
    odds = direction(effect.coefficient, effect.p)
    return (
        f"{name}, the high group had {odds} odds of playing again (logistic coefficient {Number(effect.coefficient)}, "
        f"95% CI {IntervalCell(effect.ci_low, effect.ci_high)}, z = {Number(effect.z)}, {p_text(effect.p)})."
    )


def predictions_section(predictions: pd.DataFrame) -> Section:
    table = Table(
        "Predictions",
        "The chance of winning before the wheel turns, and each model’s suspense from 0 to 1.",
        columns("Game", "Draw", "Belief", *MODEL_NAMES.values()),
        tuple(
            (row["game"], count(row["draw"]), *(Number(row[name], 3) for name in ("belief", *MODEL_NAMES)))
            for row in predictions.to_dict("records")
        ),
    )
    return Section("Predicted suspense", (table,))


def stimuli_section(stimuli: Sequence[Stimulus], rule_pairs: bool) -> Section:
    kinds = Counter(f"{stimulus.level}-suspense {'wins' if stimulus.game.won else 'losses'}" for stimulus in stimuli)
    rules = dict.fromkeys(f"{stimulus.game.rule} at {stimulus.game.bound}" for stimulus in stimuli)
    table = tabulate(
        "Games",
        "The wheel picks the first card of each pair.",
        columns("Game", "Deck", "Pairs", "Equation 7" if rule_pairs else "Hybrid index"),
        [
            (
                stimulus.game.game,
                " ".join(map(str, stimulus.game.deck)),
                " ".join(f"{first}|{second}" for first, second in stimulus.game.pairs),
                number(stimulus.score, 3),
            )
            for stimulus in stimuli
        ],
    )
    found = ", ".join(f"{kind} {games:,}" for kind, games in kinds.items()) or "none; search more candidates"
    return Section(f"Games for {' and '.join(rules)}", (table, f"Found: {found}."))
