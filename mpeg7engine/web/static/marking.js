// A page of cards that takes marks. Submitting it counts the unmarked as irrelevant.

import { keywordPath, send } from "./api.js";
import { Card, grid } from "./card.js";
import { counted, fill, h, icon } from "./dom.js";
import { recall, remember } from "./memory.js";
import { tell } from "./notices.js";
import { search } from "./search.js";

export const PAGE = 15;
const MOST_SKIPPED = 180; // objects that are kept out of later pages; the oldest come round again

/** Where marks go: to a keyword, as this user's judgements. */
export const keywordPupil = (name) => ({
  key: `keyword ${name}`,
  question: `Mark each ${name}.`,
  learn: (marks) => send("POST", keywordPath(name, "/feedback"), {}, marks),
  learnt: `Taught ${name}`,
});

/** Or to the present search, as examples. It then looks `among` a description, if one is given. */
export const searchPupil = (among) => ({
  key: "search",
  question: "Mark what you want more of.",
  async learn({ relevant, irrelevant = [], withdraw = [] }) {
    if (withdraw.length) await search.removeExamples(withdraw);
    else if (among) {
      await search.narrow(among);
      if (search.record.thread) await search.followThread(null); // a query's hits belong to no thread
    }
    if (relevant.length + irrelevant.length) await search.addExamples({ relevant, irrelevant });
  },
  learnt: "Added to the query objects",
});

export const skippedFor = (pupil) => recall(`skipped ${pupil.key}`, []);
export const unskip = (pupil) => remember(`skipped ${pupil.key}`, null);

export function skip(pupil, ids) {
  remember(`skipped ${pupil.key}`, [...new Set([...skippedFor(pupil), ...ids])].slice(-MOST_SKIPPED));
}

class MarkedCard extends Card {
  constructor(card, term, page) {
    super(card, term);
    this.page = page;
    if (!this.subject) return;
    const button = (name, label, title, state) =>
      h(
        `button.${state}`,
        { "aria-label": label, title, tabindex: -1, onclick: () => this.toggle(state) },
        icon(name),
      );
    this.buttons = [
      button("check", "Relevant", "Relevant (Space)", "relevant"),
      button("skip", "Skip", "Skip: say nothing about this one (X)", "skipped"),
    ];
    this.badge = h("span.badge");
    this.frame.append(h("span.marks", {}, this.buttons, this.badge));
    this.show();
  }

  /** What counts as relevant already is left as it is, unless the user says otherwise. */
  get usual() {
    return this.card.own ? "relevant" : this.card.judged ? "skipped" : "unmarked";
  }

  get state() {
    return this.page.marks[this.subject.id] ?? this.usual;
  }

  get keys() {
    const relevant = () => this.toggle("relevant");
    return { ...super.keys, " ": relevant, r: relevant, x: () => this.toggle("skipped") };
  }

  clicked(event) {
    if (this.subject) this.toggle("relevant");
    else super.clicked(event);
  }

  toggle(state) {
    if (!this.subject) return;
    this.page.mark(this.subject.id, this.state === state ? "unmarked" : state, this.usual);
    this.element.focus({ preventScroll: true });
    this.show();
  }

  show() {
    const { state, usual } = this;
    this.element.dataset.state = state === usual && this.card.judged && !this.card.own ? "settled" : state;
    this.buttons.forEach((each) => each.setAttribute("aria-pressed", each.classList.contains(state)));
    fill(this.badge, this.card.judged && (this.card.own ? "judged" : "confirmed by others"));
  }
}

export class MarkingPage {
  #sending = false;
  #seen = true; // whether the last card has been on the screen

  /** `submitted` and `undone` are called once the server has the change; `passed` for a skipped page. */
  constructor({ cards, term }, pupil, { submitted, undone, passed, marked }) {
    Object.assign(this, { pupil, submitted, undone, passed, marked });
    const all = cards.map((each) => new MarkedCard(each, term, this));
    this.cards = all.filter((each) => each.subject);
    this.grid = grid(all);
    this.summary = h("span.summary", { "aria-live": "polite" });
    this.button = h("button.primary", { title: "Ctrl+Enter", onclick: () => this.submit() }, "Submit page");
    const pass = h(
      "button",
      { title: "Go on without judging (N)", disabled: !passed, onclick: () => passed() },
      "Skip page",
    );
    this.bar = this.cards.length
      ? h("div.submit", {}, this.summary, h("span.buttons", {}, pass, this.button))
      : null;
    this.#sumUp();
    const watcher = new IntersectionObserver(
      (entries) => {
        this.#seen = entries.some((each) => each.isIntersecting);
        fill(this.button, this.#seen ? "Submit page" : "See the rest");
        if (this.#seen) watcher.disconnect();
      },
      { threshold: 0.5 },
    );
    if (this.bar) watcher.observe(this.cards.at(-1).frame);
  }

  get marks() {
    return recall(`marks ${this.pupil.key}`, {});
  }

  mark(id, state, usual) {
    remember(`marks ${this.pupil.key}`, { ...this.marks, [id]: state === usual ? undefined : state });
    this.marked?.();
    this.#sumUp();
  }

  key(event) {
    if (event.repeat || event.altKey || !this.bar || event.target.closest("input, select, textarea")) return;
    const held = event.ctrlKey || event.metaKey;
    if (event.key === "Enter" && held) this.submit();
    else if (event.key.toLowerCase() === "n" && !held) this.passed?.();
    else return;
    event.preventDefault();
  }

  async submit() {
    if (this.#sending || this.button.disabled) return;
    // Nothing is counted as irrelevant that the user has not had before their eyes.
    if (!this.#seen) return this.cards.at(-1).element.scrollIntoView({ block: "end", behavior: "smooth" });
    const [relevant, irrelevant, skipped] = ["relevant", "unmarked", "skipped"].map((state) =>
      this.#in(state),
    );
    const changed = [...relevant, ...irrelevant];
    const ids = (cards) => cards.map((each) => each.subject.id);
    const before = this.marks;
    const { pupil, undone } = this;
    this.#sending = this.button.disabled = true;
    try {
      await pupil.learn({ relevant: ids(relevant), irrelevant: ids(irrelevant) });
    } catch (error) {
      this.#sending = this.button.disabled = false;
      throw error;
    }
    const left = Object.entries(this.marks).filter(([id]) => !ids(this.cards).includes(id));
    remember(`marks ${pupil.key}`, Object.fromEntries(left));
    const skippedBefore = skippedFor(pupil);
    skip(pupil, ids(skipped));
    const undo = async () => {
      const own = changed.filter((each) => each.card.own);
      await pupil.learn({ relevant: ids(own), withdraw: ids(changed.filter((each) => !each.card.own)) });
      remember(`marks ${pupil.key}`, { ...this.marks, ...before });
      remember(`skipped ${pupil.key}`, skippedBefore);
      undone();
    };
    tell(`${pupil.learnt}: ${relevant.length} relevant, ${irrelevant.length} irrelevant.`, ["Undo", undo]);
    this.submitted();
  }

  /** Those whose state is news. */
  #in(state) {
    return this.cards.filter((each) => each.state === state && !(each.card.judged && state === each.usual));
  }

  #sumUp() {
    const [relevant, unmarked, skipped] = ["relevant", "unmarked", "skipped"].map(
      (state) => this.#in(state).length,
    );
    const rest = unmarked
      ? `${counted(unmarked, "unmarked object")} will count as irrelevant`
      : "None is unmarked";
    fill(
      this.summary,
      h("strong", {}, relevant ? `${relevant} relevant.` : this.pupil.question),
      " ",
      relevant + unmarked ? `${rest}${skipped ? `; ${skipped} skipped` : ""}.` : "Nothing here is new.",
    );
    this.button.disabled = this.#sending || relevant + unmarked === 0;
  }
}
