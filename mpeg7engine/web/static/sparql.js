// The SPARQL page: examples, a query, and its results.

import { busy, download, get, latest, pictureOf, request } from "./api.js";
import { counted, empty, fill, h, message, number } from "./dom.js";
import { recall, remember } from "./memory.js";
import { play } from "./player.js";

const MOST_ROWS = 500; // shown; a download has all
const MOST_TEXT = 200_000; // characters of Turtle shown
const ROWS = "application/sparql-results+json";

const posted = (query, accept) => ({
  method: "POST",
  body: query,
  headers: { "Content-Type": "application/sparql-query", Accept: accept },
});

export class Sparql {
  #ask = latest();
  #prefixes = {};

  constructor() {
    this.text = h("textarea", {
      "aria-label": "SPARQL query",
      spellcheck: "false",
      autocapitalize: "off",
      wrap: "off",
      oninput: () => remember("sparql", this.text.value),
    });
    this.list = h("nav.list", { "aria-label": "Examples" });
    this.summary = h("span.outcome");
    this.body = h("div.body");
    const run = h("button.primary", { title: "Ctrl+Enter", onclick: () => this.run() }, "Run");
    const endpoint = h("small.dim.endpoint", {}, "Endpoint ", h("code", {}, `${location.origin}/sparql`));
    this.element = h(
      "div.split",
      {},
      h("aside", {}, h("h2", {}, "Examples"), this.list),
      h("section.sparql", {}, this.text, h("div.tools", {}, run, this.summary, endpoint), this.body),
    );
    get("/sparql/examples").then(({ examples, prefixes }) => {
      this.#prefixes = prefixes;
      this.text.value = recall("sparql") ?? Object.values(examples)[0];
      fill(
        this.list,
        Object.entries(examples).map(([title, query]) =>
          h("button", { onclick: () => this.#try(query) }, title),
        ),
      );
      // What the user wrote is kept when an example takes its place.
      this.list.prepend(
        h("button.own", { onclick: () => (this.text.value = recall("sparql", "")) }, "Your last query"),
      );
      const known = Object.keys(prefixes)
        .map((each) => `${each}:`)
        .join(" ");
      fill(
        this.body,
        empty(
          "Run a query, or choose an example",
          h("p", {}, "These prefixes need no declaration: ", h("code", {}, known)),
        ),
      );
    });
  }

  update() {}

  key(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) this.run();
  }

  #try(query) {
    this.text.value = query;
    this.run();
  }

  run() {
    const query = this.text.value;
    const started = performance.now();
    const read = async (response) =>
      response.headers.get("Content-Type").startsWith(ROWS) ? response.json() : response.text();
    this.body.ariaBusy = "true";
    this.body.dataset.waiting = "Running. The first query on a large library also builds its graph…";
    fill(this.summary);
    this.#ask(
      busy(request("/sparql", posted(query, `${ROWS}, text/turtle`)).then(read)),
      (found) => this.#show(found, query, `${((performance.now() - started) / 1000).toFixed(1)} s`),
      (error) => (fill(this.body, h("pre.fault", { role: "alert" }, message(error.message))).ariaBusy = null),
    );
  }

  #show(found, query, time) {
    const saver = (label, accept, name) =>
      h("button", { onclick: () => download("/sparql", posted(query, accept), name) }, label);
    this.body.ariaBusy = null;
    if (typeof found === "string") {
      fill(
        this.summary,
        found.length > MOST_TEXT && "The start is shown. ",
        time,
        saver("Turtle", "text/turtle", "results.ttl"),
      );
      fill(this.body, h("pre", {}, found.slice(0, MOST_TEXT)));
    } else if ("boolean" in found) {
      fill(this.summary, time);
      fill(this.body, empty(found.boolean ? "Yes" : "No"));
    } else {
      const [names, rows] = [found.head.vars, found.results.bindings];
      const shown = rows.length > MOST_ROWS ? `, of which ${number(MOST_ROWS)} are shown,` : "";
      fill(
        this.summary,
        `${counted(rows.length, "row")}${shown} in ${time}`,
        saver("CSV", "text/csv", "results.csv"),
        saver("JSON", ROWS, "results.json"),
      );
      const row = (each) =>
        h(
          "tr",
          {},
          names.map((name) => h("td", {}, each[name] && this.#cell(each[name]))),
        );
      const head = h(
        "thead",
        {},
        h(
          "tr",
          {},
          names.map((name) => h("th", {}, name)),
        ),
      );
      fill(this.body, h("table", {}, head, h("tbody", {}, rows.slice(0, MOST_ROWS).map(row))));
    }
  }

  /** A shot or object can be played. Nothing in the data becomes a link elsewhere. */
  #cell({ type, value }) {
    const [prefix, base] =
      (type === "uri" && Object.entries(this.#prefixes).findLast(([, each]) => value.startsWith(each))) || [];
    const text = prefix ? `${prefix}:${value.slice(base.length)}` : value;
    const id = /(?:^|:)([so][0-9a-f]{16})$/.exec(value)?.[1];
    if (!id) return h("span", { title: prefix && value }, text);
    const picture =
      id.startsWith("o") &&
      h("img", { src: pictureOf(id), alt: "", loading: "lazy", onerror: () => picture.remove() });
    return h("button.link", { title: "Play", onclick: () => play(id, [id]) }, picture, text);
  }
}
