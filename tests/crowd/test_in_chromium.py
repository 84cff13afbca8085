"""Simulated readers click through real Potato."""

import shutil
from contextlib import contextmanager
from dataclasses import replace

import pytest

from surprise_annotator.operations.exchange.load_ratings import load_ratings
from surprise_annotator.study.questions import Form, Item, Moment
from surprise_annotator.study.stems import Role
from tests.crowd.potato import PATIENCE, export, needs_potato, serving
from tests.crowd.readers import AGE, GUESS, REMARK, check_on, crowd_study, point_for, with_stem
from tests.studies import make_study

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed: run .ci/potato")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [needs_potato, pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH: run .ci/potato")]

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MARKUP = "</script><script>window.ran = 1</script> <b>x</b> &amp; {{ 7 * 7 }} {% raw %} 'é' \"😀\"\n\nNext line."
GENRES = Item(
    "genres",
    "<img src=x onerror='window.ran = 1'>",
    Moment.BEFORE_STUDY,
    Form.SEVERAL,
    ("<i>a</i>", "b"),
    required=True,
)
IDS = ("5f1aaaaaaaaaaaaaaaaaaaa1", "5f1bbbbbbbbbbbbbbbbbbbb2", "5f1cccccccccccccccccccc3", "5f1dddddddddddddddddddd4")


class Reader:
    def __init__(self, page, link):
        self.page = page
        page.goto(link)
        self.wait()

    def wait(self):
        self.page.wait_for_load_state()
        self.page.locator("#screen:visible, body:not(:has(#screen))").wait_for()
        assert self.page.evaluate("window.ran") is None

    @property
    def at(self):
        screen = self.page.locator("#screen")
        return screen.get_attribute("class") if screen.count() else "done"

    @property
    def text(self):
        return self.page.locator("body").inner_text()

    def tick(self, wording):
        self.page.get_by_label(wording, exact=True).check()

    def go_on(self):
        with self.page.expect_navigation():
            self.page.click("#next-btn")
        self.wait()

    def saving(self, answer):
        """Wait, at the end of the block, until Potato has stored this."""
        return self.page.expect_response(
            lambda reply: reply.url.endswith("/updateinstance") and answer in (reply.request.post_data or "")
        )

    def is_held_back(self):
        self.page.click("#next-btn")
        return "Please" in self.text and not self.page.is_checked("#done_yes")

    def points(self):
        return [point_for(text) for text in self.page.locator("section.story .text").all_inner_texts()]

    def rate(self, endings):
        points = self.points()
        for ending in endings:
            for criterion in range(2):
                self.page.check(f"#rating_{ending}_{criterion}_number_{points[ending]}")

    def vote(self, most, least):
        points = self.points()
        self.page.check(f"#most_number_{points.index(most)}")
        self.page.check(f"#least_number_{points.index(least)}")

    def answer(self, who_rang="The cook"):
        match self.at:
            case "consent":
                self.tick("I agree to take part")
            case "before_study":
                self.page.get_by_label(AGE.text).fill("30")
                self.tick("<i>a</i>")
            case "stem":
                assert "Ending" not in self.page.content().replace("Story endings", "")
                self.tick("I have read the story up to here")
            case "after_reading":
                assert "Stem " not in self.page.content()
                self.tick(who_rang)
            case "ballot":
                self.rate(range(3))
                self.vote(5, 3)
            case "after_vote":
                self.tick(f"Ending {'ABC'[self.points().index(5)]}")
        self.go_on()

    def work_until(self, page, **answers):
        while self.at != page:
            self.answer(**answers)


@pytest.fixture
def arrive():
    """Open a reader's link in a browser that has no cookies."""
    asked_for = []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)

        @contextmanager
        def open_link(address, reader):
            with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
                context.set_default_timeout(PATIENCE * 1000)
                context.on("request", lambda request: asked_for.append(request.url))
                yield Reader(context.new_page(), f"{address}/?PROLIFIC_PID={reader}")

        yield open_link
        browser.close()
    assert not [url for url in asked_for if not url.startswith(("http://127.0.0.1:", "data:"))]


def test_three_readers_rate_one_drops_out_and_the_report_is_right(tmp_path, cli, arrive):
    study = make_study(3, (), endings=3)
    study = replace(study, codebook=replace(study.codebook, criteria=study.codebook.criteria[:2]))
    taught = tuple(replace(ending, reference=(2, 4), reason="It is <plain>.") for ending in study.stems[2].endings)
    study = with_stem(study, 2, role=Role.PRACTICE, text=f"Stem 2. {MARKUP}", endings=taught)
    path = crowd_study(tmp_path, study, [AGE, GENRES, check_on("by-saki-0"), GUESS, REMARK], MARKUP)
    project = tmp_path / "project"
    code = cli("packets", path, "--for", "potato", "--seats", 4, "--out", project).stdout.split("code is ")[1][:8]

    with serving(project) as address:
        with arrive(address, IDS[0]) as first:
            assert MARKUP in first.text
            assert first.is_held_back()
            left_behind = Reader(first.page.context.new_page(), first.page.url)
            first.answer()
            assert first.is_held_back()
            left_behind.answer()
            assert left_behind.at == "before_study"
            left_behind.page.close()
            first.work_until("stem")
            assert "Practice story 1 of 1" in first.text
            assert MARKUP in first.text
            first.work_until("reference")
            assert "It is <plain>." in first.text
            first.work_until("ballot")
            first.page.keyboard.press("ArrowLeft")
            assert not first.page.is_visible("#prev-btn")
            first.rate(range(3))
            first.vote(5, 5)
            assert first.is_held_back()
            first.work_until("after_study")
            first.page.get_by_label(REMARK.text).fill("Thanks & <bye>")
            first.work_until("done")
            assert code in first.text

        with arrive(address, IDS[1]) as second:
            second.work_until("reference")
            second.work_until("ballot", who_rang="The doctor")
            with second.saving("rating_0_1"):
                second.rate([0])
        with arrive(address, IDS[1]) as second:  # back, in another browser
            assert second.at == "ballot"
            assert second.page.locator("#screen :checked").count() == 2
            second.work_until("done", who_rang="The doctor")

        with arrive(address, IDS[2]) as third:
            third.work_until("reference")
            third.work_until("after_vote")
            third.work_until("ballot")
            with third.saving("rating_0_1"):
                third.rate([0])

        with arrive(address, IDS[3]) as fourth:
            with fourth.saving(':no"'):
                fourth.tick("I do not agree")
            assert not fourth.page.is_visible("#next-btn")
        with arrive(address, "too-late") as fifth:
            assert fifth.at == "done"
            assert code not in fifth.text

    said = cli("import", path, export(project)).stdout
    assert "Added 8 ballots." in said  # three in practice
    assert "Left out (begun, but not finished): 1 ballot." in said
    assert "Nothing new." in cli("import", path, project / "export").stdout

    rows = load_ratings(path).table
    assert rows.groupby("annotator")["stem_id"].nunique().to_dict() == dict(zip(IDS, (2, 2, 1), strict=False))
    columns = ["source", *study.codebook.keys, "most", "least"]
    assert sorted(rows[columns].drop_duplicates().to_numpy().tolist()) == [
        ["gpt4_few", 4, 4, 0, 0],
        ["gpt4_zero", 3, 3, 0, 1],
        ["human", 5, 5, 1, 0],
    ]
    cli("report", path, "--out", tmp_path / "report.html", "--bootstrap", 0)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    for sentence in (
        "3 annotators gave 5 ballots on 2 stems",
        "1 ballot (not submitted)",
        "Consent was given by 3 participants and declined by 1.",
        "Of 3 attention checks, 1 failed",
        "on pages served by Potato",
        "had to confirm having read the stem",
        "counterbalanced by Latin squares",
    ):
        assert sentence in report
    assert "not known whether the stem was read first" not in report
    assert not any(reader in report for reader in IDS)
    cli("export", path, "--what", "questions", "--out", tmp_path / "answers.csv")
    answers = (tmp_path / "answers.csv").read_text(encoding="utf-8")
    assert "Thanks & <bye>" in answers
    assert answers.count("<i>a</i>") == 3
