// A ballot: one ending at a time with its ratings and tags, and then the vote with all the endings in view. A reader
// who wrote a guess is then shown it, and says which endings it foresaw.

const SEEN = "seen"; // It is stored with tags and foresight, as ticking nothing is an answer too.

function ballotPage({ guide, answers, endings, guess, goOn, report }) {
  const VOTE = endings.length;
  const FORESIGHT = VOTE + 1;
  const rowsOf = (ending) => [...guide.ratings[ending], ...guide.tags.slice(ending, ending + 1)];
  const isTags = (control) => control.kind === "checkbox";
  const isAtTags = () => step < VOTE && isTags(rowsOf(step)[row]);
  const isRated = (control) => (isTags(control) ? answers.has(control.name, SEEN) : answers.chosen(control.name).length > 0);
  const cells = endings.flatMap((_, ending) => rowsOf(ending).map((control, row) => ({ ending, row, control })));
  const unrated = () => cells.filter((cell) => !isRated(cell.control));
  const voted = (vote) => vote.options.findIndex(([option]) => answers.has(vote.name, option));
  const [most, least] = guide.votes;

  const tabs = element("nav", { "aria-label": "Endings" });
  const body = element("div", { class: "step" });
  const problem = element("p", { class: "problem", role: "alert" });
  const hint = element("p", { class: "hint" });
  const back = button("Back", () => move(-1), { id: "back" });
  const next = button("", forward, { id: "next", class: "primary" });
  const main = element("main", {}, tabs, body, element("footer", {}, back, problem, hint, next));
  let step = null; // an ending's index, VOTE or FORESIGHT
  let row = 0;

  function goTo(newStep, newRow = 0) {
    const isNewStep = newStep !== step;
    [step, row] = [newStep, newRow];
    if (isNewStep) body.replaceChildren(...(step < VOTE ? endingStep() : step === VOTE ? voteStep() : foresightStep()));
    problem.replaceChildren();
    refresh();
    if (isNewStep && row === 0) body.scrollTop = 0; // On a phone, the ending stands above its ratings.
    else body.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  function goToCell(cell) {
    if (cell) goTo(cell.ending, cell.row);
    else goTo(VOTE);
  }

  function place() {
    return step >= VOTE ? cells.length + step - VOTE : cells.findIndex((cell) => cell.ending === step && cell.row === row);
  }

  function move(by) {
    goToCell(cells[Math.max(0, place() + by)]);
  }

  function rate(at, option) {
    const control = rowsOf(step)[at];
    const isCorrection = isRated(control);
    row = at;
    answers.choose(control.name, [option]);
    if (isCorrection) goTo(step, Math.min(row + 1, rowsOf(step).length - 1));
    else moveOn();
  }

  // On to what is still open: in this ending first, and then in the others.
  function moveOn() {
    const open = unrated();
    const later = open.filter((cell) => cells.indexOf(cell) > place());
    const own = (cell) => cell.ending === step;
    goToCell(later.find(own) ?? open.find(own) ?? later[0] ?? open[0]);
  }

  function vote(which, ending) {
    const other = which === most ? least : most;
    if (voted(other) === ending) answers.choose(other.name, []);
    answers.choose(which.name, [which.options[ending][0]]);
    goTo(VOTE);
  }

  // The first key chooses the most surprising ending, the second the least, and a third starts again.
  function voteByKey(ending) {
    if (voted(most) >= 0 && voted(least) >= 0) {
      answers.choose(least.name, []);
      vote(most, ending);
    } else if (voted(most) < 0) vote(most, ending);
    else if (voted(most) !== ending) vote(least, ending);
    else problem.textContent = "That is your most surprising ending. Please choose another as the least.";
  }

  function tick(control, option) {
    answers.toggle(control.name, option);
    refresh();
  }

  function finishTicking(control) {
    if (!answers.has(control.name, SEEN)) answers.toggle(control.name, SEEN);
  }

  function leaveEnding() {
    const open = unrated().find((cell) => cell.ending === step && !isTags(cell.control));
    if (open) {
      goToCell(open);
      problem.textContent = `Please rate ${open.control.text} first.`;
    } else if (guide.tags.length && !isAtTags()) {
      goTo(step, rowsOf(step).length - 1);
    } else {
      if (isAtTags()) finishTicking(guide.tags[step]);
      goTo(step + 1);
    }
  }

  function forward() {
    if (step < VOTE) {
      leaveEnding();
    } else if (unrated().length) {
      goToCell(unrated()[0]);
      problem.textContent = "Please answer this before you submit.";
    } else if (voted(most) < 0 || voted(least) < 0) {
      problem.textContent = "Please choose one ending as Most, and another as Least.";
    } else if (guess && step === VOTE) {
      goTo(FORESIGHT); // The guess waits for both votes, so that it cannot sway them.
    } else {
      if (guess) finishTicking(guide.foresight);
      goOn();
    }
  }

  // An Enter that comes before anything on a step is answered is most likely one too many, and is no mistake.
  function isUntouched() {
    const controls = step < VOTE ? rowsOf(step) : guide.votes;
    return controls.every((control) => !answers.chosen(control.name).length);
  }

  function choice(control, option, wording, act, attributes = {}) {
    // The second half of a double click must not answer what the first half brought up. On a phone, though, quick taps
    // on one spot are how somebody gives two criteria the same point.
    const onclick = (click) => (click.detail > 1 && click.pointerType !== "touch" ? null : act());
    return button(wording, onclick, { name: control.name, value: option, ...attributes });
  }

  function endingStep() {
    const rows = rowsOf(step).map((control, at) => {
      const points = control.options.map(([option, wording], index) => {
        const [first, ...rest] = wording.split("\n");
        const meaning = element("span", { dir: "auto" }, isTags(control) && element("strong", {}, first), rest.join(" "));
        const parts = [element("b", {}, isTags(control) ? String(index + 1) : first), meaning];
        return choice(control, option, parts, () => (isTags(control) ? tick(control, option) : rate(at, option)));
      });
      const legend = element("legend", { dir: "auto" }, control.text, element("span", {}, ` ${control.hint}`));
      return element("fieldset", { class: control.kind }, legend, element("div", { class: "points" }, points));
    });
    const comment = typedField(guide.comments[step], answers);
    Object.assign(comment, { placeholder: guide.comments[step].text, rows: 1 });
    return [endingCard(step, endings[step], comment), element("div", { class: "ratings" }, rows)];
  }

  function voteStep() {
    const cards = endings.map((text, ending) => {
      const buttons = [[most, "Most"], [least, "Least"]].map(([which, word]) =>
        choice(which, which.options[ending][0], word, () => vote(which, ending), {
          "aria-label": `${word}: Ending ${letterOf(ending)}`,
        }),
      );
      return endingCard(ending, text, element("div", { class: "votes" }, buttons));
    });
    const prompt = element("p", { id: "prompt", dir: "auto", "aria-live": "polite" });
    return [prompt, element("div", { class: "cards" }, cards)];
  }

  function foresightStep() {
    const { foresight } = guide;
    const cards = endings.map((text, ending) => {
      const [option] = foresight.options[ending];
      const label = { "aria-label": `My guess foresaw ending ${letterOf(ending)}` };
      return endingCard(ending, text, choice(foresight, option, "My guess foresaw this", () => tick(foresight, option), label));
    });
    const question = element("p", { id: "prompt" }, foresight.text, element("span", {}, ` ${foresight.hint}`));
    const own = element("div", { id: "guess", class: "scroller notice" }, prose(`You wrote: ${guess}`));
    return [element("div", {}, question, own), element("div", { class: "cards" }, cards)];
  }

  function refresh() {
    const open = unrated();
    const words = endings.map((_, ending) => {
      const isDone = !open.some((cell) => cell.ending === ending);
      return letterOf(ending) + (isDone ? " ✓" : "");
    });
    const tab = (wording, at) => button(wording, () => goTo(at), { "aria-current": at === Math.min(step, VOTE) && "step" });
    tabs.replaceChildren(...[...words, "Vote"].map(tab));
    for (const made of body.querySelectorAll("button[name]")) {
      made.setAttribute("aria-pressed", answers.has(made.name, made.value));
    }
    body.querySelectorAll("fieldset").forEach((fieldset, at) => fieldset.classList.toggle("current", at === row));
    body.classList.toggle("vote", step >= VOTE);
    back.disabled = place() === 0;
    next.textContent = step < VOTE || (guess && step === VOTE) ? "Next" : "Submit";
    hint.textContent = "Digits rate and move on · arrows move · S shows the story";
    if (isAtTags()) hint.textContent = "Digits give or remove a tag · Enter goes on";
    if (step === FORESIGHT) hint.textContent = "A letter or a digit ticks an ending · Enter submits";
    if (step === VOTE) {
      const due = [most, least].find((which) => voted(which) < 0);
      const chosen = `Most: ending ${letterOf(voted(most))}. Least: ending ${letterOf(voted(least))}.`;
      body.querySelector("#prompt").textContent = due ? due.text : `${chosen} Press ${next.textContent} when you are ready.`;
      hint.textContent = `A letter or a digit chooses · Enter ${guess ? "goes on" : "submits"}`;
    }
    report(1 - open.length / Math.max(1, cells.length));
  }

  function onKey(key) {
    const digit = typedDigit(key);
    const moves = {
      Enter: () => isUntouched() || forward(),
      Backspace: () => move(-1),
      ArrowUp: () => move(-1),
      ArrowDown: () => step < VOTE && move(1),
      ArrowLeft: () => goTo(Math.max(0, step - 1)),
      ArrowRight: () => goTo(Math.min(VOTE, step + 1)),
    };
    if (key.key in moves) moves[key.key]();
    else if (step >= VOTE) {
      const letter = /^[a-z]$/i.test(key.key) ? key.key.toUpperCase().charCodeAt(0) - 65 : -1;
      const ending = digit === null ? letter : (digit || 10) - 1;
      if (!(ending in endings)) return false;
      if (step === FORESIGHT) tick(guide.foresight, guide.foresight.options[ending][0]);
      else voteByKey(ending);
    } else if (digit !== null && isAtTags()) {
      const [option] = guide.tags[step].options[digit - 1] ?? [];
      if (option) tick(guide.tags[step], option);
    } else if (digit !== null) {
      const options = rowsOf(step)[row].options.map(([option]) => option);
      const option = [`number_${digit}`, digit === 0 && "number_10"].find((name) => options.includes(name));
      if (option) rate(row, option);
    } else return false;
    return true;
  }

  goToCell(unrated()[0]);
  return { main, onKey };
}
