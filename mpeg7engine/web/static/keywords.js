// The keywords page: the list, and for one keyword its pages to judge, its definition and its votes.

import { get, latest } from "./api.js";
import { empty, fill, h, icon, message, number, refill } from "./dom.js";
import { editor } from "./editor.js";
import { find } from "./examples.js";
import { go, link, place } from "./place.js";
import { search } from "./search.js";
import { teaching } from "./teaching.js";
import { votes } from "./votes.js";

const TABS = { judge: ["Judge", teaching], define: ["Define", editor], votes: ["Votes", votes] };

export class Keywords {
  #ask = latest();
  #key = null;
  #panel = null;

  constructor() {
    this.list = h("nav.list", { "aria-label": "Keywords" });
    this.head = h("header");
    this.body = h("div.panel");
    const create = h(
      "a.button",
      { href: link({ view: "keywords", tab: "new" }) },
      icon("plus"),
      "New keyword",
    );
    this.element = h(
      "div.split",
      {},
      h("aside", {}, create, this.list),
      h("section.keyword", {}, this.head, this.body),
    );
  }

  key = (event) => this.#panel?.key?.(event);
  libraryChanged = () => this.#panel?.libraryChanged?.();

  update({ name, tab, standing, offset }, entered = false) {
    const key = JSON.stringify([name, tab, standing, offset]);
    if (key === this.#key && !entered) return;
    this.#key = key;
    this.#load((keyword, chosen) => {
      const make = keyword ? TABS[chosen][1] : editor;
      this.#panel = make(keyword, { changed: () => this.#load() });
      fill(this.body, this.#panel.element);
    });
  }

  /** Shows the list and the heading as they are now. */
  #load(then) {
    this.#ask(
      get("/keywords"),
      (all) => {
        const here = place();
        const keyword = here.tab === "new" ? null : (all.find((each) => each.name === here.name) ?? all[0]);
        const chosen = Object.hasOwn(TABS, here.tab) ? here.tab : "judge";
        refill(
          this.list,
          all.map((each) => entry(each, each === keyword, chosen)),
        );
        refill(this.head, keyword ? heading(keyword, chosen) : h("h1", {}, "New keyword"));
        then?.(keyword, chosen);
      },
      (error) => fill(this.body, empty("That did not work", h("p", {}, message(error.message)))),
    );
  }
}

function entry({ name, definition, judgements }, current, tab) {
  return h(
    "a",
    { href: link({ view: "keywords", name, tab }), "aria-current": current, "data-key": name },
    h("strong", {}, name),
    judgements > 0 && h("small.count", { title: "Judgements" }, number(judgements)),
    h("small.dim", {}, definition),
  );
}

function heading({ name, definition, confirmed }, chosen) {
  const branch = async () => {
    await search.start(search.freeName(name), name);
    go({ view: "search", name: null, tab: null, standing: null, search: search.record.name });
    find({ group: "1", fresh: "search" });
  };
  const tabs = Object.entries(TABS).map(([tab, [title]]) =>
    h(
      "a",
      { href: link({ view: "keywords", name, tab }), "aria-current": tab === chosen, "data-key": tab },
      title,
    ),
  );
  return [
    h("h1", {}, name),
    h("code.dim", { title: definition }, definition),
    h("nav.tabs", {}, tabs),
    h("a.button", { href: link({ view: "search", q: name }) }, icon("search"), "Hits"),
    confirmed > 0 &&
      h(
        "button",
        { title: "Start a search from its judgements, grouped into threads", onclick: branch },
        "Branch",
      ),
  ];
}
