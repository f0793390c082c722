// The browse area: the library's shots in order.

import { get, latest } from "./api.js";
import { Card, grid } from "./card.js";
import { empty, fill, h, pager, refill } from "./dom.js";
import { PAGE } from "./marking.js";
import { go, whole } from "./place.js";

export class Browse {
  #ask = latest();
  #key = null;
  #shown = null;

  constructor() {
    this.filter = h("input", {
      type: "search",
      placeholder: "Filter by file name",
      "aria-label": "Filter by file name",
      oninput: () => go({ named: this.filter.value, at: null }, { replace: true }),
    });
    this.body = h("div.body");
    this.foot = h("div.foot");
    this.parts = [h("div.tools", {}, this.filter), this.body, this.foot];
  }

  update({ named = "", at }, again = false) {
    const key = JSON.stringify([named, at]);
    if (key === this.#key && !again) return;
    this.#key = key;
    if (this.filter.value !== named) this.filter.value = named;
    this.#ask(
      get("/shots", { named, offset: whole(at), size: PAGE }),
      ({ cards, offset, total }) => {
        refill(this.foot, total > 0 && pager(offset, cards.length, total, PAGE, (to) => go({ at: to })));
        const shown = JSON.stringify([cards, named]);
        if (shown === this.#shown) return;
        this.#shown = shown;
        const nothing = empty(named ? "No video has that name" : "No shots yet");
        fill(this.body, cards.length ? grid(cards.map((each) => new Card(each))) : nothing).scrollTop = 0;
      },
      (error) => {
        this.#key = this.#shown = null;
        fill(this.body, empty("That did not work", error.message));
      },
    );
  }
}
