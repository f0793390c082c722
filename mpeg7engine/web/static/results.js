// The results area: hits for the query in the box, or for the query objects.

import { address, get, latest } from "./api.js";
import { choice, counted, empty, fill, h, message, pager, refill } from "./dom.js";
import { downloadMenu } from "./downloads.js";
import { MarkingPage, PAGE, keywordPupil, searchPupil, skippedFor } from "./marking.js";
import { go, link, place, whole } from "./place.js";
import { search } from "./search.js";
import { holdings, howToFill } from "./status.js";

const TRIES = [
  ["moving red", "words side by side"],
  ["RedCar before Cheetah, left of", "keywords, in time and space"],
  ["fast moving above green background", "one object over another"],
  ["moving where activity: high, duration > 3s", "conditions on the shot"],
];
const METHODS = [
  ["svm", "SVM"],
  ["gmm", "Mixtures"],
];

export class Results {
  #ask = latest();
  #key = null;
  #pupil = null;
  #page = null;
  #wantsFocus = false;

  /** `refused` is told of a fault in the query, and with null that there is none. */
  constructor(refused) {
    this.refused = refused;
    this.head = h("div.tools");
    this.notes = h("div.notes");
    this.body = h("div.body");
    this.foot = h("div.foot");
    this.parts = [this.head, this.notes, this.body, this.foot];
  }

  key = (event) => !this.body.ariaBusy && this.#page?.key(event);

  focus() {
    const card = this.body.querySelector(".card[tabindex='0']");
    card?.focus();
    return Boolean(card);
  }

  /** A page with hits stays as it is, so that nothing moves under a user who is marking it. */
  libraryChanged() {
    if (!this.#page) return this.update(place(), true);
    const again = h("button.link", { onclick: () => this.update(place(), true) }, "Search again");
    this.notes.querySelector(".changed")?.remove();
    this.notes.append(h("p.changed", {}, "The library has changed. ", again));
  }

  update(here, again = false) {
    const byExamples = here.by === "examples";
    if (byExamples && !search.agrees(here)) return; // the search is about to change, and will say so
    const { q, offset, fresh, term, method } = here;
    const key = JSON.stringify([byExamples ? search.key : q, byExamples, offset, fresh, term, method]);
    if (key === this.#key && !again) return;
    this.#key = key;
    if (!holdings.shots || (byExamples ? !search.record.examples.length : !q)) {
      return this.#ask(null, () =>
        this.#only(!holdings.shots ? howToFill() : byExamples ? noExamples() : welcome()),
      );
    }
    const skipped = fresh ? skippedFor({ key: fresh }) : []; // `fresh` names whose judgements and skips are hidden
    const asked = { offset: whole(offset), size: PAGE, fresh: Boolean(fresh), method, skipped };
    this.body.ariaBusy = "true";
    this.foot.inert = true;
    this.body.dataset.waiting =
      !byExamples && /["“]/.test(q) ? "Comparing your words with the pictures…" : "Searching…";
    this.#ask(
      byExamples
        ? get("/search/cards", { name: search.record.name, ...asked })
        : get("/query/cards", { q, term, ...asked }),
      (page) => this.#show(page, here, byExamples),
      (error) => {
        this.#key = null;
        const inQuery = !byExamples && error.position != null;
        this.#only(
          inQuery ? empty("The query cannot be read", "The place is underlined above.") : failure(error),
        );
        if (inQuery) this.refused(error);
      },
    );
  }

  #only(content) {
    this.#page = this.body.ariaBusy = null;
    [this.head, this.notes, this.foot].forEach((each) => fill(each));
    fill(this.body, content);
  }

  #show(page, here, byExamples) {
    const focused = this.body.contains(document.activeElement) || this.#wantsFocus;
    const term = page.terms[page.term];
    const among = byExamples ? null : (term?.description ?? "any");
    this.#pupil = term?.keyword ? keywordPupil(term.keyword) : searchPupil(among);
    const turn = (offset) => go({ offset });
    const anew = (changes) => {
      this.#key = null;
      this.#wantsFocus = true;
      go(changes);
    };
    const by = term?.keyword ? null : "examples";
    this.#wantsFocus = false;
    this.#page = new MarkingPage(page, this.#pupil, {
      submitted: () =>
        anew({ by, offset: null, fresh: this.#pupil.key, method: by && !byExamples ? null : here.method }),
      undone: () =>
        this.body.isConnected &&
        anew({ by: here.by, q: here.q, offset: here.offset, fresh: here.fresh, term: here.term }),
      passed: page.offset + PAGE < page.total && (() => anew({ offset: page.offset + PAGE })),
    });
    refill(
      this.head,
      this.#tools(page, here, byExamples),
      pager(page.offset, page.cards.length, page.total, PAGE, turn),
    );
    fill(this.notes, page.total > 0 && page.notes.map((each) => h("p", {}, message(each))));
    fill(this.foot, this.#page.bar).inert = false;
    fill(this.body, page.cards.length ? this.#page.grid : none(page)).scrollTop = 0;
    this.body.ariaBusy = null;
    if (!page.cards.length) this.#page = null;
    if (focused) this.focus();
  }

  #tools(page, here, byExamples) {
    const { thread, description } = search.record;
    const source = byExamples ? (thread ? `Like thread ${thread}` : "Like all query objects") : null;
    const learns = byExamples || page.terms.some((each) => each.keyword || /\blike\b/.test(each.description));
    const terms = page.terms.map((each, at) => [at, `Judge ${each.label}`]);
    const fresh = h("input", {
      type: "checkbox",
      checked: Boolean(here.fresh),
      "data-key": "fresh",
      onchange: () => go({ fresh: fresh.checked && this.#pupil.key, offset: null }),
    });
    const url = (form) => address("/api/query/download", { q: here.q, method: here.method, form });
    return [
      h("span.source", {}, source ?? counted(page.total + page.hidden, "hit")),
      byExamples &&
        description !== "any" &&
        h("span.dim.name", { title: description }, `among ${description}`),
      terms.length > 1 &&
        choice("Which object to judge", terms, page.term, (term) => go({ term, fresh: null })),
      learns &&
        choice("Ranker", METHODS, here.method ?? (byExamples ? "gmm" : "svm"), (method) =>
          go({ method, offset: null }),
        ),
      learns && h("label", {}, fresh, `Hide judged${page.hidden ? ` (${page.hidden})` : ""}`),
      !byExamples && page.total > 0 && downloadMenu(url),
    ];
  }
}

const failure = (error) =>
  empty("That did not work", h("p.fault", { role: "alert" }, message(error.message)));
const noExamples = () =>
  empty("No query objects yet", "Choose an object on a card and add it, or bring a picture.");

function none({ hidden, notes }) {
  const title = hidden ? "Every hit is judged or skipped" : "No hits";
  return empty(
    title,
    hidden > 0 && "Clear “Hide judged” to see them.",
    ...notes.map((each) => h("p", {}, message(each))),
  );
}

function welcome() {
  const row = ([q, what]) =>
    h(
      "li",
      {},
      h("a", { href: link({ ...place(), q, by: null, offset: null }) }, h("code", {}, q)),
      h("span.dim", {}, what),
    );
  return empty(
    "Describe what you are looking for",
    h("ul.tries", {}, TRIES.map(row)),
    "Or search by looking: choose an object in Browse and add it to the query objects, or drop a picture here.",
  );
}
