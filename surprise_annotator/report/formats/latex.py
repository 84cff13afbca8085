"""A LaTeX document with booktabs tables and vector figures, for pdfLaTeX, XeLaTeX and LuaLaTeX alike."""

import re
import textwrap
import unicodedata
from pathlib import Path

from surprise_annotator.report.description import Bullets, Chart, Quotation, Report, Table
from surprise_annotator.report.drawing import render_phrases
from surprise_annotator.report.formats.layout import (
    LONG_WORD,
    LONG_WORD_IN_PROSE,
    PADDING,
    Draw,
    Panel,
    panels,
    printable,
    stays_whole,
)
from surprise_annotator.text.words import runs_right_to_left

PREAMBLE = rf"""\documentclass[a4paper,10pt]{{article}}
\usepackage[textwidth=6.5in,vmargin=24mm]{{geometry}}
\usepackage{{iftex}}
\ifPDFTeX\usepackage[T1]{{fontenc}}\usepackage{{lmodern}}\fi
\usepackage{{array,booktabs,float,graphicx,longtable}}
\usepackage[labelfont=bf,labelsep=period,singlelinecheck=false,skip=4pt]{{caption}}
\renewcommand{{\arraystretch}}{{1.1}}
\setlength{{\LTcapwidth}}{{\textwidth}}
\setlength{{\LTpost}}{{0pt}}
\setlength{{\tabcolsep}}{{{PADDING}bp}}
\setlength{{\parindent}}{{0pt}}
\setlength{{\parskip}}{{6pt}}
\setlength{{\emergencystretch}}{{3em}}
\raggedbottom
\newcolumntype{{L}}[1]{{>{{\raggedright\arraybackslash}}p{{#1}}}}
\newcolumntype{{R}}[1]{{>{{\raggedleft\arraybackslash}}p{{#1}}}}
\newcommand{{\heading}}[2]{{\parbox[b]{{\linewidth}}{{#1\strut#2\strut}}}}"""
DRAWN = r"""% Scripts that TeX's standard fonts lack are drawn. If you load fonts for them, make this {#2} instead.
\DeclareRobustCommand{\drawn}[2]{\raisebox{-0.4em}{\includegraphics[page=#1,height=1.4em]{FOLDER/phrases.pdf}}}"""
SUPPLEMENT = r"""\setcounter{table}{0}\renewcommand{\thetable}{S\arabic{table}}
\setcounter{figure}{0}\renewcommand{\thefigure}{S\arabic{figure}}"""
COMMANDS = (
    {char: "\\" + char for char in "#$%&_{}"}
    | {char: "{" + char + "}" for char in "[]*"}  # or a row that starts with one is read as an option of \\
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}", "'": r"\textquotesingle{}"}
    | {"−": "$-$", "×": r"$\times$", "≤": r"$\leq$", "≥": r"$\geq$", "≈": r"$\approx$", "√": r"$\surd$", "²": "$^2$"}
    | {"α": r"$\alpha$", "β": r"$\beta$", "ρ": r"$\rho$", "χ": r"$\chi$", "→": r"$\rightarrow$", "\xa0": "~"}
)
# What the standard fonts have: Latin-1, the Latin Extended-A letters of the T1 encoding, and common punctuation.
_SET = r"\s!-~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’“”„…•€†‡"
BACKWARDS_LINE = 30  # characters
_OURS = "".join(char for char in COMMANDS if char > "ÿ")
_FOREIGN = re.compile(rf"([^{_SET}]+(?: +[^{_SET}]+)*)")


def _figures_folder(target: Path) -> str:
    # TeX reads a file's name as code, so the folder's name is kept to plain characters.
    return re.sub(r"[^\w-]", "-", target.stem) + "-figures"


def earlier_figures(target: Path) -> list[Path]:
    """The figures that an earlier report of this name left. Whatever else is in their folder is the user's."""
    found = (target.parent / _figures_folder(target)).glob("*.pdf")
    return [path for path in found if re.fullmatch(r"figure-s?\d+|phrases", path.stem)]


def files(report: Report, draw: Draw, target: Path) -> dict[Path, bytes]:
    folder = _figures_folder(target)
    source = _Source()
    figures = {}
    lines = [rf"{{\LARGE\bfseries {source.text(report.title)}\par}}", source.text(report.subtitle)]
    for section, blocks in report.numbered():
        if section.supplement and SUPPLEMENT not in lines:
            lines.append(SUPPLEMENT)
        lines.append(rf"\{'sub' * (section.level - 1)}section*{{{source.text(section.title)}}}")
        for block, label in blocks:
            match block:
                case Table():
                    lines.append(source.table(block, label))
                case Chart():
                    name = f"{_key(label)}.pdf"
                    figures[name] = draw(block, "pdf")
                    picture = rf"\includegraphics[width=\linewidth]{{{folder}/{name}}}"
                    lines.append(_float("figure", picture, source.caption(label, block.caption)))
                case Bullets():
                    items = (rf"\item {source.text(item)}" for item in block.items)
                    lines.append("\n".join((r"\begin{itemize}", *items, r"\end{itemize}")))
                case Quotation():
                    lines.append(rf"\begin{{quote}}\small {source.text(block.text)}\end{{quote}}")
                case str():
                    lines.append(source.text(block))
    preamble = [PREAMBLE]
    if source.phrases:
        preamble.append(DRAWN.replace("FOLDER", folder))
        figures["phrases.pdf"] = render_phrases(list(source.phrases))
    text = "\n\n".join((*preamble, r"\begin{document}", *lines, "\\end{document}\n"))
    return {target: text.encode(), **{target.parent / folder / name: content for name, content in figures.items()}}


def _key(label: str) -> str:
    return label.lower().replace(" ", "-")


def _float(environment: str, *parts: str) -> str:
    return "\n".join((rf"\begin{{{environment}}}[H]", *filter(None, parts), rf"\end{{{environment}}}"))


class _Source:
    """Turns text into LaTeX, and collects the phrases that have to be drawn."""

    def __init__(self) -> None:
        self.phrases: dict[str, int] = {}  # each with its page in phrases.pdf

    def text(self, text: str, long_word: int = LONG_WORD_IN_PROSE) -> str:
        lines = unicodedata.normalize("NFC", printable(text)).replace("\N{LEFT-TO-RIGHT MARK}", "").strip().split("\n")
        return "\\leavevmode\\newline\n".join(self._line(line, long_word) for line in lines)

    def _line(self, line: str, long_word: int) -> str:
        parts = _FOREIGN.split(line)
        if runs_right_to_left(line) and len("".join(parts[1::2])) * 2 > len(line):
            # It is drawn whole, as TeX would set its clauses and Latin words from the left.
            pieces = textwrap.wrap(line, BACKWARDS_LINE)
            return r"\newline ".join(self._drawn(piece, "\N{RIGHT-TO-LEFT MARK}") for piece in pieces)
        return "".join(self._foreign(part) if odd % 2 else _escaped(part, long_word) for odd, part in enumerate(parts))

    def _drawn(self, piece: str, mark: str = "") -> str:
        page = self.phrases.setdefault(mark + piece, len(self.phrases) + 1)
        return rf"\drawn{{{page}}}{{{_escaped(piece, len(piece))}}}"

    def _foreign(self, run: str) -> str:
        if not run.strip(_OURS + " "):
            return _escaped(run, len(run))
        # Pieces stand left to right, so a right-to-left run has one piece a line.
        backwards = any(unicodedata.bidirectional(char) in ("R", "AL") for char in run)
        pieces = textwrap.wrap(run, BACKWARDS_LINE if backwards else LONG_WORD if " " in run else LONG_WORD // 2)
        joint = r"\newline " if backwards else " " if " " in run else r"\allowbreak"
        return joint.join(map(self._drawn, pieces))

    def caption(self, label: str, caption: str) -> str:
        return rf"\caption[]{{{self.text(caption)}}}\label{{{_key(label)}}}" if label else ""

    def table(self, table: Table, label: str) -> str:
        caption, parts = self.caption(label, table.caption), panels(table)
        notes = rf"{{\footnotesize {self.text(' '.join(table.notes))}\par}}" if table.notes else ""
        if stays_whole(table):
            return _float(
                "table", caption, *(self._tabular(panel, "tabular") + r"\par\smallskip" for panel in parts), notes
            )
        captions = [caption] + [""] * (len(parts) - 1)
        return "\n".join((*(self._tabular(p, "longtable", c) for p, c in zip(parts, captions, strict=True)), notes))

    def _tabular(self, panel: Panel, environment: str, caption: str = "") -> str:
        table = panel.table
        numeric = [table.is_numeric(at) for at in range(len(table.columns))]
        columns = "".join(
            f"{'R' if right else 'L'}{{{width - 2 * PADDING - 0.1:.1f}bp}}"
            for right, width in zip(numeric, panel.widths, strict=True)
        )
        head = [r"\toprule"]
        if table.groups:
            spans, rules, start = [], "", 0
            for group, span in table.groups:
                width = sum(panel.widths[start : start + span]) - 2 * PADDING - 1
                spans.append(
                    rf"\multicolumn{{{span}}}{{b{{{width:.1f}bp}}}}{{\centering\arraybackslash {self.text(group)}}}"
                )
                rules += rf"\cmidrule(lr){{{start + 1}-{start + span}}}" if group else ""
                start += span
            head += [_row(spans), rules]
        headings = [
            rf"\heading{{\ragged{'left' if right else 'right'}}}{{{self.text(column.heading, LONG_WORD)}}}"
            for right, column in zip(numeric, table.columns, strict=True)
        ]
        head += [_row(headings), r"\midrule"]
        if environment == "longtable":
            head = [*([caption + r"\\"] if caption else []), *head, r"\endfirsthead", *head, r"\endhead"]
        body = [_row([self.text(str(cell), LONG_WORD) for cell in row]) for row in table.rows]
        start_line = rf"{{\small\begin{{{environment}}}{{{columns}}}"
        unnumbered = r"\addtocounter{table}{-1}" if environment == "longtable" and not caption else ""
        return "\n".join((start_line, *head, *body, r"\bottomrule", rf"\end{{{environment}}}}}{unnumbered}"))


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _escaped(text: str, long_word: int) -> str:
    words = (
        (r"\allowbreak{}" if len(word) > long_word else "").join(COMMANDS.get(char, char) for char in word)
        for word in re.split("[^\\S\xa0]", text)
    )
    return re.sub(r"([-,])(?=\1)", r"\1{}", " ".join(words))  # TeX would join -- into a dash, and ,, into a quote
