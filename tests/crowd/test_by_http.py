"""A hundred simulated readers send real Potato what its pages would."""

import json
import re
from collections import Counter
from http.cookiejar import CookieJar
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from surprise_annotator.operations.exchange.load_ratings import load_ratings
from tests.crowd.potato import PATIENCE, export, needs_potato, serving
from tests.crowd.readers import answers_on, crowd_study, pages_of
from tests.studies import SOURCES, make_study

pytestmark = needs_potato


class Reader:
    def __init__(self, address, name):
        self._address, self._opener = address, build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.html = self._send(f"/?PROLIFIC_PID={name}")
        found = re.search(r"seat-[0-9a-f]{20}-\w+", self.html)
        self.at = found and found[0]

    def _send(self, route, body=None):
        headers = {"Content-Type": "application/json", "X-Potato-Navigation": "1"} if body else {}
        request = Request(self._address + route, body and json.dumps(body).encode(), headers)
        with self._opener.open(request, timeout=PATIENCE) as response:
            return response.read().decode()

    def answer(self, screen):
        labels = answers_on(screen)
        flat = {f"{name}:{option}": value for name in labels for option, value in labels[name].items()}
        self._send("/updateinstance", {"instance_id": self.at, "annotations": flat})
        self.html = self._send("/annotate", {"action": "next_instance", "instance_id": self.at})
        self.at = None if screen["page"] == "end" else json.loads(self.html)["instance_id"]


def test_a_hundred_seats_fill_across_a_restart_and_nobody_gets_a_second(tmp_path, cli):
    path, project = crowd_study(tmp_path, make_study(10, ())), tmp_path / "project"
    wrote = cli("packets", path, "--for", "potato", "--seats", 100, "--per-stem", 20, "--out", project).stdout
    assert "100 seats, with 2 stems each." in wrote
    code, pages = wrote.split("code is ")[1][:8], pages_of(project)

    def finish(reader):
        while reader.at:
            reader.answer(pages[reader.at])
        assert code in reader.html

    with serving(project) as address:
        for number in range(1, 50):
            finish(Reader(address, f"reader{number}"))
        interrupted = Reader(address, "reader0")
        for _ in range(3):
            interrupted.answer(pages[interrupted.at])
    assert "Added 98 ballots." in cli("import", path, export(project)).stdout
    with serving(project) as address:
        for number in (*range(50, 100), 0):
            finish(Reader(address, f"reader{number}"))
        again, late = Reader(address, "reader1"), Reader(address, "reader100")
        assert (again.at, code in again.html) == (None, True)
        assert (late.at, code in late.html) == (None, False)
    assert "Added 102 ballots. Already in the study: 98 ballots." in cli("import", path, export(project)).stdout

    rows = load_ratings(path).table
    assert set(rows.groupby("annotator")["stem_id"].nunique().items()) == {(f"reader{n}", 2) for n in range(100)}
    assert set(rows.groupby("stem_id")["annotator"].nunique()) == {20}
    assert set(zip(rows["source"], rows["predictable"], strict=True)) == set(zip(SOURCES, (5, 4, 3, 2), strict=False))
    assert set(Counter(zip(rows["source"], rows["position"], strict=True)).values()) == {200 / 4}

    more = tmp_path / "more"
    cli("packets", path, "--for", "potato", "--seats", 1, "--per-stem", 21, "--out", more)
    with serving(more) as address:
        assert Reader(address, "reader7").at.endswith("turned_away")
        assert Reader(address, "reader100").at.endswith("consent")
