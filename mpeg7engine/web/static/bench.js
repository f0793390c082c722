// The search page: the query box over four areas, which are browse, query objects, results and saved.

import { Browse } from "./browse.js";
import { fill, h, icon, tool } from "./dom.js";
import { Examples, find } from "./examples.js";
import { Field } from "./field.js";
import { recall, remember } from "./memory.js";
import { go, place } from "./place.js";
import { Results } from "./results.js";
import { Saved } from "./saved.js";
import { search } from "./search.js";

const AREAS = { browse: "Browse", examples: "Query objects", results: "Results", saved: "Saved" };

export class Bench {
  #asked = null;

  constructor() {
    this.field = new Field({
      label: "Query",
      placeholder: "RedCar before Cheetah, left of",
      onchange: (text) => remember("query", { asked: place().q ?? "", text }),
      onenter: () => this.#run(),
      onleave: () => this.results.focus(),
    });
    this.browse = new Browse();
    this.examples = new Examples();
    this.results = new Results((error) => this.field.value === place().q && this.field.fault(error));
    this.saved = new Saved();
    this.counts = { examples: [h("small"), h("small")], saved: [h("small"), h("small")] };
    const file = h("input", {
      type: "file",
      accept: "image/*",
      multiple: true,
      hidden: true,
      "aria-label": "Picture",
      onchange: () => this.#bring([...file.files]).finally(() => (file.value = "")),
    });
    this.tabs = Object.entries(AREAS).map(([area, title]) =>
      h(
        "button",
        { "data-area": area, onclick: () => go({ area }, { replace: true }) },
        title,
        this.counts[area]?.[0],
      ),
    );
    this.areas = h(
      "div.areas",
      {},
      Object.keys(AREAS).map((area) => this.#area(area)),
    );
    this.element = h(
      "div.bench",
      {
        ondragover: (event) => event.preventDefault(),
        ondrop: (event) => this.#taken(event, event.dataTransfer),
      },
      h(
        "div.query",
        { role: "search" },
        this.field.element,
        h(
          "button.primary",
          { "aria-label": "Search", onclick: () => this.#run() },
          icon("search"),
          h("span", {}, "Search"),
        ),
        h(
          "button",
          { "aria-label": "Search by a picture", title: "Or drop or paste one", onclick: () => file.click() },
          icon("picture"),
          h("span", {}, "By picture"),
        ),
        file,
      ),
      h("div.switch", {}, this.tabs),
      this.areas,
    );
    search.on("change", () => this.element.isConnected && this.update(place()));
    addEventListener("paste", (event) => {
      if (this.element.isConnected && !event.clipboardData.getData("text"))
        this.#taken(event, event.clipboardData);
    });
  }

  update(here, entered = false) {
    const asked = here.q ?? "";
    if (asked !== this.#asked) {
      const draft = recall("query");
      this.field.value = this.#asked == null && draft?.asked === asked ? draft.text : asked;
      this.#asked = asked;
    }
    if (!search.agrees(here)) search.follow(here);
    const { examples, saved } = search.record;
    const counts = { examples: examples.filter((each) => each.positive).length, saved: saved.length };
    for (const [area, count] of Object.entries(counts))
      this.counts[area].forEach((each) => fill(each, count > 0 && count));
    this.areas.dataset.area = here.area in AREAS ? here.area : "results";
    this.tabs.forEach((each) => (each.ariaPressed = each.dataset.area === this.areas.dataset.area));
    this.browse.update(here, entered);
    this.examples.update(here);
    this.results.update(here, entered); // keywords may have been taught on another page
    this.saved.update();
  }

  libraryChanged() {
    this.browse.update(place(), true);
    this.results.libraryChanged();
    search.follow(place(), true);
  }

  key(event) {
    if (event.key === "/" && !event.target.closest("input, textarea")) {
      event.preventDefault();
      this.field.input.focus();
      this.field.input.select();
    } else this.results.key(event);
  }

  #area(area) {
    const fold = () => remember(`folded ${area}`, section.classList.toggle("folded") || null);
    const title = h("h2", {}, AREAS[area], this.counts[area]?.[1]);
    const head = h(
      "header",
      {},
      title,
      area !== "results" && tool("left", `Fold or unfold ${AREAS[area]}`, fold),
    );
    const section = h(`section.area.area-${area}`, { "aria-label": AREAS[area] }, head, this[area].parts);
    if (area === "results") head.append(this.results.head);
    section.classList.toggle("folded", recall(`folded ${area}`, false));
    return section;
  }

  #run() {
    const [before, q] = [location.hash, this.field.value];
    remember("query", null);
    this.field.fault(null);
    go({
      q: q.trim() && q,
      by: null,
      offset: null,
      term: null,
      fresh: null,
      area: null,
      method: place().by ? null : place().method,
    });
    if (location.hash === before) this.results.update(place(), true);
  }

  #taken(event, { files }) {
    if (!files.length) return;
    event.preventDefault();
    this.#bring([...files]);
  }

  async #bring(files) {
    for (const file of files) {
      await search
        .addPicture(file)
        .catch((error) => Promise.reject(new Error(`${file.name}: ${error.message}`)));
      find();
    }
  }
}
