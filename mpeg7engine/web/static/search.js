// The user's present search by example, as the server has it. Changes are sent one after another.

import { get, send } from "./api.js";
import { recall, remember } from "./memory.js";
import { tell } from "./notices.js";
import { go, place } from "./place.js";

const NONE = { name: null, description: "any", thread: null, threads: [], examples: [], saved: [] };
export const ALL_POSITIVE = { color: "positive", shape: "positive", texture: "positive" };

class Search extends EventTarget {
  record = NONE;
  names = [];
  chosen = null; // the object that was last chosen on a card
  #queue = Promise.resolve();

  /** Differs whenever the results may. */
  get key() {
    const { name, description, thread, examples } = this.record;
    return JSON.stringify([
      name,
      description,
      thread,
      examples.map((e) => [e.id, e.color, e.shape, e.texture]),
    ]);
  }

  on(event, listener) {
    this.addEventListener(event, listener);
  }

  isSaved = (id) => this.record.saved.some((each) => each.id === id);
  isExample = (id) => this.record.examples.some((each) => each.id === id && each.positive);

  choose(object) {
    this.chosen = object;
    this.dispatchEvent(new Event("choice"));
  }

  /** Catch up with an address, which Back may have changed. `afresh` takes the server's word, so a link alone changes nothing. */
  follow({ search: name, thread }, afresh = false) {
    return this.#inTurn(async () => {
      let record = this.record;
      if (afresh || (name && name !== record.name)) {
        this.names = await get("/searches");
        const wanted = [name, recall("search"), this.names[0]].find((each) => this.names.includes(each));
        record = wanted ? await get("/search", { name: wanted }) : NONE;
      }
      const number = record.threads.find((each) => String(each.number) === thread)?.number ?? null;
      if (!afresh && name === record.name && number !== record.thread) {
        record = await send("PUT", "/search/thread", { name }, { thread: number });
      }
      return record;
    });
  }

  start = (name, keyword) => this.#inTurn(() => this.#started(name, keyword));
  open = (name) => this.#inTurn(() => get("/search", { name }));
  narrow = (among) => this.#change("PUT", "/among", { among: among.trim() || "any" });
  followThread = (thread) => this.#change("PUT", "/thread", { thread });
  addExamples = (marks) => this.#change("POST", "/examples", marks);
  addPicture = (file) => this.#change("POST", "/pictures", file);
  removeExamples = (objects) => this.#change("POST", "/examples/remove", { objects });
  mark = (id, { color, shape, texture }) => this.#change("PUT", `/examples/${id}`, { color, shape, texture });
  save = (objects) => this.#change("POST", "/saved", { objects });
  unsave = (objects) => this.#change("POST", "/saved/remove", { objects });

  toggleSaved = (id) => (this.isSaved(id) ? this.unsave([id]) : this.save([id]));

  async add(id, facets = ALL_POSITIVE) {
    await this.addExamples({ relevant: [id], ...facets });
    if (this.chosen?.id === id) this.choose(null);
    if (!document.querySelector(".area-examples .body")?.checkVisibility()) {
      tell(`Added to the query objects of ${this.record.name}.`);
    }
  }

  rename(name) {
    return this.#inTurn(async () => {
      const record = await send("PUT", "/search/name", { name: this.record.name }, { name });
      this.names = await get("/searches");
      return record;
    });
  }

  async delete() {
    await this.#inTurn(() => send("DELETE", "/search", { name: this.record.name }).then(() => NONE));
    await this.follow({}, true);
  }

  freeName(stem = "Search") {
    let count = 1;
    while (this.names.some((each) => each.toLowerCase() === `${stem} ${count}`.toLowerCase())) count++;
    return `${stem} ${count}`;
  }

  async #started(name, keyword) {
    const record = await send("POST", "/searches", {}, { name, keyword, among: keyword });
    this.names = await get("/searches");
    return record;
  }

  /** The first change starts a search, so nobody has to name one before trying things. */
  #change(method, path, body) {
    return this.#inTurn(async () => {
      if (!this.record.name) {
        this.names = await get("/searches");
        this.#take(await this.#started(this.freeName()));
      }
      return send(method, `/search${path}`, { name: this.record.name }, body);
    });
  }

  #inTurn(work) {
    const done = this.#queue.then(work).then((record) => this.#take(record));
    this.#queue = done.catch(() => {});
    return done;
  }

  #take(record) {
    const changed = record !== this.record;
    this.record = record;
    remember("search", record.name);
    if (!this.agrees(place())) go({ search: record.name, thread: record.thread }, { replace: true });
    if (changed) this.dispatchEvent(new Event("change"));
  }

  agrees({ view, search: name = null, thread = "" }) {
    return view !== "search" || (name === this.record.name && thread === String(this.record.thread ?? ""));
  }
}

export const search = new Search();
