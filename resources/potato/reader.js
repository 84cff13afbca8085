// The frame around every page, and the way from one page to the next.

// Prolific's ids are 24 hexadecimal digits. Anybody else, such as a class, never hears of it.
const isFromProlific = /^[0-9a-f]{24}$/.test(reader);
const RETURN_IT = isFromProlific ? " Please go back to Prolific and return the study, so that you can take another." : "";
const WORDS = {
  declined: `You have declined, and nothing more is asked.${RETURN_IT} You can close this page.`,
  full: `Every place in this study has been taken, and there is nothing for you to do. We are sorry.${
    RETURN_IT || " Please tell whoever sent you the link."
  }`,
  turned_away: `Each person can take part in this study once. Thank you!${RETURN_IT} You can close this page.`,
  end: isFromProlific
    ? "Your answers are saved. Use the button, or enter this completion code in Prolific."
    : "Your answers are saved, and you can close this page. If you are asked for a completion code, it is this:",
  noId: "Please open the whole link that you were given, which ends in your own id. If that brings you here again, tell whoever sent it.",
  unusableId: "Check that the link is just as it was sent to you, also in its capital letters. If it is, tell whoever sent it.",
  replaced: "Somebody else has opened their link in this browser since. If that is you, go to your own tab. If you are ",
  stale: "This tab was out of date, so nothing was saved from it. It now shows where you are.",
};
const HEARTBEAT = 15_000; // milliseconds between saves of the time spent reading a stem
const TYPING_PAUSE = 300;

const title = element("h1");
const progress = element("progress", { "aria-label": "Your progress", hidden: true });
const tools = element("div", { class: "tools" });
const saveState = element("span", { id: "saved", role: "status" });
const banner = element("p", { id: "banner", class: "notice", role: "alert", hidden: true });
const drawer = element("dialog", { onclick: (click) => click.target === drawer && drawer.close() });
const who = element("span", { id: "reader" }, reader);
const header = element("header", {}, title, progress, tools, who, saveState);

let page = null; // the view, with its `answers`, while there is something to answer
let saving = null; // the promise of the saves under way
let isChanged = false;
let isTurning = false;

function show(main, name, wording) {
  main.id = "screen";
  main.className = name;
  main.tabIndex = -1;
  title.textContent = wording;
  drawer.close();
  document.body.replaceChildren(header, banner, main, drawer);
  main.focus();
}

function showLast(name, wording, text, ...below) {
  page = null;
  say("");
  tools.replaceChildren();
  saveState.replaceChildren();
  show(element("main", {}, element("div", { class: "column" }, prose(text), ...below)), name, wording);
}

function showEnd(screen) {
  const href = `https://app.prolific.com/submissions/complete?cc=${encodeURIComponent(screen.code)}`;
  const way = isFromProlific && element("a", { href, class: "primary" }, "Return to Prolific");
  showLast("end", screen.title, WORDS.end, element("p", { id: "code" }, screen.code), way);
}

function say(text) {
  banner.textContent = text;
  banner.hidden = !text;
}

function sayOffline() {
  saveState.textContent = "Not saved";
  say("The server cannot be reached. Keep this page open: it goes on trying, and saves your answers when it can.");
}

function openDrawer(...contents) {
  const close = button("Close", () => drawer.close());
  const text = element("div", { class: "scroller", tabindex: 0, autofocus: true }, contents.flat());
  drawer.replaceChildren(text, close);
  drawer.showModal();
}

async function showDue() {
  const { due, guide, stem, texts, guess } = await persistently(async () => {
    const due = await pageDue();
    const [guide, stem, texts] = await Promise.all(["guide", "stem", "texts"].map((key) => shared(due.screen[key])));
    return { due, guide, stem, texts, guess: await typedOn(...due.screen.guess) };
  }, sayOffline);
  const { screen } = due;
  say("");
  progress.hidden = !screen.progress.length;
  const report = (done) => (progress.value = screen.progress[0] + done * (screen.progress[1] - screen.progress[0]));
  if (!progress.hidden) report(0);
  if (screen.page === "end") return showEnd(screen);
  if (screen.page in WORDS) return showLast(screen.page, screen.title, WORDS[screen.page]);

  const answers = new Answers(due, save);
  const endings = screen.endings.map((key) => texts[key]);
  if (screen.page === "instructions") screen.blocks = guide.instructions;
  const makePage = screen.page === "ballot" ? ballotPage : plainPage;
  const view = makePage({ screen, guide, answers, stem, endings, guess, goOn, report });
  const showStory = stem && screen.page !== "stem" && (() => openDrawer(heading(screen.story_title), prose(stem, "story")));
  tools.replaceChildren();
  if (showStory) tools.append(button("Story", showStory));
  if (screen.page === "ballot") tools.append(button("Instructions", () => openDrawer(blocksOf(guide.instructions))));
  page = { ...view, answers, showStory, name: screen.page };
  show(view.main, screen.page, screen.title);
  // So one Enter too many on the stem cannot skip the guess.
  if (screen.page === "after_reading") view.main.querySelector("fieldset:first-child textarea")?.focus();
}

function save() {
  isChanged = true;
  saveState.textContent = "Saving…";
  saving ??= saveAll(page.answers).catch(stop).finally(() => (saving = null));
}

async function saveAll(answers) {
  while (isChanged) {
    const isTyping = document.activeElement.matches("textarea, [type=number]");
    await new Promise((resume) => setTimeout(resume, isTyping ? TYPING_PAUSE : 0));
    isChanged = false;
    await persistently(() => answers.save(), sayOffline);
    if (answers.has("done", "yes") && !isChanged) break;
  }
  if (saveState.textContent === "Not saved") say("");
  saveState.textContent = "Saved";
}

async function goOn() {
  if (isTurning) return;
  isTurning = page.main.inert = true;
  await saving; // so that the page is marked as done by one last save
  page?.answers.choose("done", ["yes"]);
  await saving;
  if (page) await showDue().catch(stop);
  isTurning = false;
}

// A tab that is out of date saves nothing. It starts afresh, unless the browser has passed to another reader.
function stop(error) {
  page = null;
  isChanged = false;
  if (error instanceof UnusableId) return showLast("no_id", "The id in this link cannot be used", WORDS.unusableId);
  if (!(error instanceof Stale)) throw error;
  if (isReplaced()) {
    progress.hidden = true;
    return showLast("replaced", "This page has been closed", `${WORDS.replaced}${reader}, open your link again.`);
  }
  sessionStorage.setItem("was stale", "yes");
  location.reload();
}

function onKey(key) {
  if (!page || isTurning || key.ctrlKey || key.metaKey || key.altKey) return;
  if (key.target.matches("textarea, [type=number]")) return key.key === "Escape" && page.main.focus();
  const isStoryKey = key.key.toLowerCase() === "s" && page.showStory;
  if (drawer.open) return isStoryKey && drawer.close();
  if (key.key === "Enter" && key.target.matches("button, a")) return;
  if (key.key.startsWith("Arrow") && key.target.matches(".scroller")) return;
  if (key.repeat) return;
  if (isStoryKey) page.showStory();
  if (isStoryKey || page.onKey(key)) key.preventDefault();
}

function listen() {
  for (const sign of ["keydown", "pointerdown", "pointermove", "scroll", "visibilitychange"]) {
    document.addEventListener(sign, () => page?.answers.touch(), true);
  }
  document.addEventListener("keydown", onKey);
  // After a click, Enter and the digits go on working as if no button had been touched.
  document.addEventListener("click", (click) => {
    if (click.detail && click.target.closest("main button")) page?.main.focus({ preventScroll: true });
  });
  // Half of a double click must not turn the next page too.
  document.addEventListener("click", (click) => click.detail > 1 && click.target.id === "next" && click.stopPropagation(), true);
  drawer.addEventListener("close", () => page?.main.focus({ preventScroll: true }));
  addEventListener("storage", () => isReplaced() && stop(new Stale()));
  addEventListener("beforeunload", (leaving) => page && saving && leaving.preventDefault());
  addEventListener("pageshow", (shown) => shown.persisted && stop(new Stale()));
  addEventListener("focus", () => {
    const checked = !saving && !isTurning && page;
    if (!checked) return;
    checked.answers.checkFresh().catch((error) => error instanceof Stale && page === checked && !isTurning && stop(error));
  });
  setInterval(() => page?.name === "stem" && !isTurning && document.hasFocus() && save(), HEARTBEAT);
}

async function start() {
  const style = document.getElementById("our-style");
  for (const theirs of document.querySelectorAll("link[rel=stylesheet]")) theirs.remove();
  document.head.append(style);
  document.body.replaceChildren(header, banner);
  if (!reader) return showLast("no_id", "This link lacks your id", WORDS.noId);
  history.replaceState(null, "", link);
  localStorage.setItem(LAST_READER, reader);
  listen();
  if (arrival.reader !== reader) await persistently(signIn, sayOffline);
  await showDue();
  if (sessionStorage.getItem("was stale")) say(WORDS.stale);
  sessionStorage.removeItem("was stale");
}

start().catch(stop);
