// Talking to Potato: who is reading, which page is due, and saving a page's answers.

const arrival = JSON.parse(document.getElementById("arrival").textContent);
const ID_IN_LINK = "PROLIFIC_PID";
const LAST_READER = `last reader at ${arrival.root}/`;
const TYPED = "text_box";
const PATIENCE = 20_000; // milliseconds for one request
const IDLE = 240_000; // a longer gap between signs of life is a break, as in the desktop program

class UnusableId extends Error {}
class Stale extends Error {}

// The link decides who is reading. Potato drops the id from the address as it signs somebody in, and it passes over the
// id if it has a cookie. So an address without an id is trusted only if the cookie is new.
function readerInLink() {
  const isNew =
    performance.getEntriesByType("navigation")[0]?.redirectCount > 0 ||
    localStorage.getItem(LAST_READER) !== arrival.reader;
  const id = new URLSearchParams(location.search).get(ID_IN_LINK) ?? (isNew ? arrival.reader : "");
  return /^\s*$|[{%]|^THEIR_ID$/.test(id) ? null : id;
}

const reader = readerInLink();
const link = `${arrival.root}/?${new URLSearchParams({ [ID_IN_LINK]: reader })}`;

function isReplaced() {
  return localStorage.getItem(LAST_READER) !== reader;
}

// All tabs share one cookie, and each reply renews it. So once somebody else has opened their link, this tab sends
// nothing more, and drops the replies that it is waiting for.
async function request(route, options = {}) {
  if (isReplaced()) throw new Stale();
  const waiting = new AbortController();
  const { signal } = waiting;
  setTimeout(() => waiting.abort(), PATIENCE);
  addEventListener("storage", () => isReplaced() && waiting.abort(), { signal });
  return fetch(arrival.root + route, { cache: "no-store", signal, ...options });
}

async function ask(route, body) {
  const headers = { "Content-Type": "application/json", "X-Potato-Navigation": "1" };
  const reply = await request(route, body && { method: "POST", headers, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`${route} gave ${reply.status}`);
  return reply.json();
}

async function signIn() {
  await request("/logout");
  const reply = await request(link.slice(arrival.root.length), { redirect: "manual" });
  if (reply.status === 403) throw new UnusableId();
  if (reply.type !== "opaqueredirect") throw new Error(`Signing in gave ${reply.status}`);
}

async function storedOn(page) {
  return (await ask(`/get_annotations?instance_id=${page}`)).label_values;
}

// What the reader typed on an earlier page.
async function typedOn(page, control) {
  return page ? ((await storedOn(page))[control]?.[TYPED] ?? "").trim() : "";
}

// The first page that the reader has not finished. After a restart, Potato has signed everybody out, and has forgotten
// their last turn of a page.
async function pageDue() {
  for (;;) {
    const due = await ask("/api/current_instance").catch(() => signIn().then(() => ask("/api/current_instance")));
    const stored = await storedOn(due.instance_id);
    if (!stored.done) return { id: due.instance_id, screen: due.data.screen, stored };
    await ask("/annotate", { action: "go_to", go_to: due.current_index + 1 });
  }
}

const sharedFiles = new Map();

async function shared(name) {
  if (name && !sharedFiles.has(name)) sharedFiles.set(name, await ask(`/media/${name}.json`));
  return sharedFiles.get(name);
}

// Runs `work` until the server can be reached, and tells `report` of each failure.
async function persistently(work, report) {
  for (let pause = 500; ; pause = Math.min(2 * pause, 5000)) {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Stale || error instanceof UnusableId) throw error;
      if (isReplaced()) throw new Stale();
      report();
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }
}

// One page's answers, by control and then option, and the active time that the reader has spent on it.
class Answers {
  #id;
  #labels;
  #stampAtLoad;
  #tab = Math.random().toString(36).slice(2);
  #saves = 0;
  #milliseconds;
  #lastSign = performance.now();

  constructor({ id, screen, stored }, onChange) {
    this.#id = id;
    this.#labels = { ...structuredClone(stored), origin: { [TYPED]: screen.origin } };
    this.#stampAtLoad = this.typed("stamp");
    this.#milliseconds = 1000 * Number(this.typed("seconds"));
    this.onChange = onChange;
  }

  chosen(control) {
    return Object.keys(this.#labels[control] ?? {});
  }

  has(control, option) {
    return this.chosen(control).includes(option);
  }

  typed(control) {
    return this.#labels[control]?.[TYPED] ?? "";
  }

  choose(control, options) {
    this.#labels[control] = Object.fromEntries(options.map((option) => [option, option]));
    this.onChange();
  }

  toggle(control, option) {
    const others = this.chosen(control).filter((chosen) => chosen !== option);
    this.choose(control, this.has(control, option) ? others : [...others, option]);
  }

  type(control, text) {
    this.#labels[control] = text ? { [TYPED]: text } : {};
    this.onChange();
  }

  // Notes a sign of life. No time is counted while the tab is out of sight.
  touch() {
    const now = performance.now();
    if (now - this.#lastSign <= IDLE) this.#milliseconds += now - this.#lastSign;
    this.#lastSign = document.hidden ? -Infinity : now;
  }

  // Returns what Potato holds of this page. Each save leaves a stamp, by which a tab knows if another has saved since.
  async checkFresh() {
    const due = await pageDue();
    const stamp = due.stored.stamp?.[TYPED] ?? "";
    if (due.id !== this.#id || !(stamp === this.#stampAtLoad || stamp.startsWith(this.#tab))) throw new Stale();
    return due.stored;
  }

  async save() {
    const stored = await this.checkFresh();
    this.#labels.stamp = { [TYPED]: `${this.#tab} ${++this.#saves}` };
    this.#labels.seconds = { [TYPED]: (this.#milliseconds / 1000).toFixed(1) };
    const annotations = {};
    for (const [control, options] of Object.entries(this.#labels)) {
      if (JSON.stringify(options) === JSON.stringify(stored[control] ?? {})) continue;
      for (const option in stored[control]) annotations[`${control}:::${option}`] = ""; // which deletes it
      for (const option in options) annotations[`${control}:::${option}`] = options[option];
    }
    const reply = await ask("/updateinstance", { instance_id: this.#id, annotations });
    if (reply.status !== "success") throw new Error(reply.message);
  }
}
