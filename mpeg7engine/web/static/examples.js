// The query objects: each cut out, with a mark for its colour, shape and texture, and grouped into threads.

import { address, pictureOf } from "./api.js";
import { described } from "./card.js";
import { choice, counted, empty, fill, h, icon, refill, tool } from "./dom.js";
import { Field } from "./field.js";
import { ask, tell } from "./notices.js";
import { go, place } from "./place.js";
import { play } from "./player.js";
import { ALL_POSITIVE, search } from "./search.js";

const FACETS = { color: "Colour", shape: "Shape", texture: "Texture" };
const NEXT = { positive: "negative", negative: "neutral", neutral: "positive" };
const SIGNS = { positive: "+", negative: "−", neutral: "○" };

const marksOf = (example) => Object.keys(FACETS).map((facet) => example[facet]);
const rejected = (example) => marksOf(example).every((mark) => mark === "negative");

export const find = (changes) =>
  go({
    by: "examples",
    offset: null,
    term: null,
    area: null,
    fresh: place().by && place().fresh,
    method: place().by ? place().method : null,
    ...changes,
  });

/** An object without its surroundings. One that has no picture shows its words. */
export function cutOut(source, words) {
  const onerror = () => image.replaceWith(h("small.blank", {}, words));
  const image = h("img", { src: source, alt: words, title: words, loading: "lazy", onerror });
  return image;
}

function facets(marks, key, change) {
  const toggle = (facet) => {
    const next = { ...marks, [facet]: NEXT[marks[facet]] };
    if (marksOf(next).every((mark) => mark === "neutral")) next[facet] = "positive"; // it would say nothing
    return change(next);
  };
  const button = ([facet, label]) =>
    h(
      `button.facet.${marks[facet]}`,
      {
        "aria-label": `${label}: ${marks[facet]}`,
        "data-key": `${key} ${facet}`,
        onclick: () => toggle(facet),
        title: `${label} is ${marks[facet]}. Click for ${NEXT[marks[facet]]}.`,
      },
      h("b", {}, SIGNS[marks[facet]]),
      label,
    );
  return h("div.facets", {}, Object.entries(FACETS).map(button));
}

function tile(example) {
  const { id, object, words } = example;
  const brought = address(`/api/search/examples/${id}/picture`, { name: search.record.name });
  const picture = cutOut(
    object ? pictureOf(id, true) : brought,
    described(object ?? { kind: "picture", words }),
  );
  const remove = async () => {
    await search.removeExamples([id]);
    const { color, shape, texture } = example;
    if (object)
      tell("Removed from the query objects.", ["Undo", () => search.add(id, { color, shape, texture })]);
  };
  return h(
    "div.example",
    { "data-object": id },
    h("button.cutout", { disabled: !object, onclick: () => play(object.shot, [id]) }, picture),
    facets(example, id, (marks) => search.mark(id, marks)),
    tool("close", "Remove", remove),
  );
}

export class Examples {
  #marks = ALL_POSITIVE; // of the chosen object, before it is added
  #rejectedOpen = false;
  #key = null;

  constructor() {
    this.searches = h("div.tools.searches");
    this.actions = h("div.tools");
    this.chosen = h("div.staged");
    this.body = h("div.body");
    this.among = new Field({
      label: "Look among",
      placeholder: "any",
      description: true,
      onenter: () => this.#narrow(),
    });
    this.among.input.addEventListener("blur", () => this.#narrow());
    this.parts = [
      this.searches,
      this.actions,
      this.chosen,
      this.body,
      h("div.foot.among", {}, "Look among", this.among.element),
    ];
    search.on("choice", () => this.#stage(ALL_POSITIVE));
  }

  update(here) {
    const { record, names } = search;
    const key = JSON.stringify([search.key, names, here.group, here.by]);
    if (key === this.#key) return;
    this.#key = key;
    if (document.activeElement !== this.among.input) this.among.value = record.description;
    const grouped = Boolean(here.group || record.thread);
    const none = !record.examples.length;
    const findAll = () => (record.thread ? find({ thread: null, group: "1" }) : find());
    refill(this.searches, this.#chooser());
    refill(
      this.actions,
      h(
        "button.primary",
        { disabled: none, "data-key": "find", title: "Find by all query objects", onclick: findAll },
        "Find",
      ),
      h(
        "button",
        {
          disabled: none,
          "aria-pressed": grouped,
          "data-key": "group",
          title: "Split the query objects into threads",
          onclick: () => go(grouped ? { group: null, thread: null } : { group: "1" }),
        },
        "Group",
      ),
    );
    const wanted = record.examples.filter((each) => !rejected(each));
    refill(
      this.body,
      none &&
        empty("Nothing here yet", "Choose an object on a card, or bring a picture, to find more like it."),
      grouped ? this.#threads(here) : wanted.map(tile),
      this.#rejected(record.examples.filter(rejected)),
    );
  }

  #threads(here) {
    const { threads, examples, thread: followed } = search.record;
    const section = ({ number, examples: ids, words }) => {
      const active = followed === number;
      const follow = h(
        active && here.by ? "button.primary" : "button",
        {
          "aria-label": `Find by thread ${number}`,
          "data-key": `thread ${number}`,
          onclick: () => find({ thread: number }),
        },
        "Find",
      );
      return h(
        `section.thread${active ? ".followed" : followed ? ".held" : ""}`,
        {},
        h(
          "header",
          {},
          h("strong", {}, `Thread ${number}`),
          h("small", {}, active ? "followed" : followed && "on hold"),
          follow,
        ),
        h(
          "p.dim",
          {},
          words
            .filter((word) => !word.includes(":"))
            .slice(0, 6)
            .join(" "),
        ),
        examples.filter((each) => each.positive && ids.includes(each.id)).map(tile),
      );
    };
    const back = () => find({ thread: null, group: "1" });
    return [
      followed &&
        h(
          "button.checkpoint",
          { title: "All threads count again", onclick: back },
          icon("back"),
          "Back to checkpoint",
        ),
      threads.map(section),
      examples.filter((each) => !each.positive && !rejected(each)).map(tile),
    ];
  }

  #rejected(examples) {
    const list = h("div");
    const ontoggle = () => fill(list, (this.#rejectedOpen = details.open) && examples.map(tile));
    const title = h("summary", {}, counted(examples.length, "irrelevant object"));
    const details = h("details.rejected", { open: this.#rejectedOpen, ontoggle }, title, list);
    return examples.length > 0 && details;
  }

  #stage(marks) {
    const object = search.chosen;
    this.#marks = marks;
    refill(
      this.chosen,
      object && [
        h(
          "div.example",
          {},
          h("span.cutout", {}, cutOut(pictureOf(object.id, true), described(object))),
          facets(marks, "chosen", (next) => this.#stage(next)),
          tool("close", "Put back", () => search.choose(null)),
        ),
        h("button", { onclick: () => search.add(object.id, this.#marks) }, icon("plus"), "Add to the query"),
      ],
    );
  }

  #narrow() {
    if (this.among.value.trim() === search.record.description) return;
    search.narrow(this.among.value).catch((error) => this.among.fault(error));
  }

  #chooser() {
    const { name, examples, saved } = search.record;
    const start = () =>
      ask({
        title: "New search",
        value: search.freeName(),
        verb: "Start",
        act: (text) => search.start(text),
      });
    const rename = () =>
      ask({ title: "Rename the search", value: name, verb: "Rename", act: (text) => search.rename(text) });
    const loss = `Its ${counted(examples.length, "query object")} and ${counted(saved.length, "saved object")} go with it.`;
    const remove = () =>
      ask({ title: `Delete ${name}?`, text: loss, verb: "Delete", danger: true, act: () => search.delete() });
    return (
      name && [
        choice(
          "Search",
          search.names.map((each) => [each, each]),
          name,
          (chosen) => search.open(chosen),
        ),
        tool("plus", "New search", start),
        tool("edit", "Rename the search", rename),
        tool("bin", "Delete the search", remove),
      ]
    );
  }
}
