// A box for a query or a description: the grammar completes it, and a fault is underlined where it stands.

import { latest, peek } from "./api.js";
import { fill, h, message } from "./dom.js";

let made = 0;

// The server counts characters, and JavaScript counts UTF-16 units.
const units = (text, characters) => [...text].slice(0, characters).join("").length;

export class Field {
  #offers = [];
  #active = -1;
  #ask = latest();

  /** `description` chooses that part of the grammar. `onchange` follows the text, and `onenter` takes it. */
  constructor({ label, placeholder, description = false, onchange, onenter, onleave }) {
    Object.assign(this, { description, onchange, onenter, onleave, id: `offers-${++made}` });
    this.input = h("input", {
      "aria-label": label,
      placeholder,
      role: "combobox",
      "aria-autocomplete": "list",
      "aria-controls": this.id,
      "aria-expanded": false,
      autocomplete: "off",
      autocapitalize: "off",
      autocorrect: "off",
      spellcheck: "false",
      enterkeyhint: "search",
      oninput: () => this.#typed(),
      onclick: () => this.#offer(),
      onblur: () => this.close(),
      onkeydown: (event) => this.#key(event),
      onscroll: () => (this.underline.scrollLeft = this.input.scrollLeft),
    });
    this.underline = h("div.underline", { "aria-hidden": true });
    this.list = h("ul.offers", {
      id: this.id,
      role: "listbox",
      hidden: true,
      onmousedown: (e) => e.preventDefault(),
    });
    this.reason = h("p.fault", { role: "alert" });
    this.element = h("div.field", {}, h("div.box", {}, this.input, this.underline, this.list), this.reason);
  }

  get value() {
    return this.input.value;
  }

  set value(text) {
    this.input.value = text;
    this.fault(null);
  }

  /** Show a refusal of the present text, or with null clear it. */
  fault(error) {
    const text = this.value;
    this.input.setAttribute("aria-invalid", Boolean(error));
    fill(this.reason, error && message(error.message));
    fill(this.underline);
    if (error?.position == null) return;
    const [from, to] = [error.position, error.position + error.length].map((each) => units(text, each));
    fill(this.underline, text.slice(0, from), h("mark", {}, text.slice(from, to) || "  "), text.slice(to));
    this.underline.scrollLeft = this.input.scrollLeft;
  }

  close() {
    this.#ask(null);
    this.#show([]);
  }

  #typed() {
    this.fault(null);
    this.onchange?.(this.value);
    // After a closing mark the text may well be complete, and offers would only hide the page.
    if (/["”)\]]$/.test(this.value.slice(0, this.input.selectionStart))) this.close();
    else this.#offer();
  }

  #offer() {
    const before = this.value.slice(0, this.input.selectionStart);
    this.#active = -1;
    this.#ask(
      peek("/complete", { q: before, description: this.description }),
      (offers) => this.#show(offers.filter((each) => each.text !== before.slice(units(before, each.start)))),
      () => this.#show([]),
    );
  }

  #show(offers, active = -1) {
    [this.#offers, this.#active] = [offers, active];
    const rows = offers.map((each, place) =>
      h(
        "li",
        {
          id: `${this.id}-${place}`,
          role: "option",
          "aria-selected": place === active,
          onclick: () => this.#take(each),
        },
        h("span", {}, each.text),
        h("small", {}, each.kind),
      ),
    );
    fill(this.list, rows).hidden = !rows.length;
    this.input.setAttribute("aria-expanded", rows.length > 0);
    this.input.setAttribute("aria-activedescendant", rows[active]?.id ?? "");
    rows[active]?.scrollIntoView({ block: "nearest" });
  }

  #take(offer) {
    const cursor = this.input.selectionStart;
    const restOfWord = /^[\p{L}\p{N}_]* ?/u.exec(this.value.slice(cursor))[0].length;
    this.input.setRangeText(`${offer.text} `, units(this.value, offer.start), cursor + restOfWord, "end");
    this.#show([]);
    this.#typed();
  }

  #key(event) {
    if (event.isComposing) return;
    const count = this.#offers.length;
    const inWord = /\S$/.test(this.value.slice(0, this.input.selectionStart));
    if (event.key === "ArrowDown" && !count) {
      if (!this.onleave?.()) this.#offer();
    } else if (event.key === "ArrowDown") this.#show(this.#offers, (this.#active + 1) % count);
    else if (event.key === "ArrowUp" && count)
      this.#show(this.#offers, (Math.max(0, this.#active) + count - 1) % count);
    else if (event.key === "Escape" && count) this.close();
    else if (event.key === "Tab" && !event.shiftKey && count && (inWord || this.#active >= 0)) {
      this.#take(this.#offers[Math.max(0, this.#active)]);
    } else if (event.key === "Enter" && this.#active >= 0) this.#take(this.#offers[this.#active]);
    else if (event.key === "Enter") {
      this.close();
      this.onenter?.(this.value);
    } else {
      if (/^(Arrow|Home|End)/.test(event.key)) this.close(); // the offers were for another cursor
      return;
    }
    event.preventDefault();
  }
}
