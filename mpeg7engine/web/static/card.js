// One shot as a card: its keyframe with the objects outlined, and a button for each.

import { keyframeOf, pictureOf } from "./api.js";
import { clock, fileName, fill, h, icon, tool } from "./dom.js";
import { play } from "./player.js";
import { search } from "./search.js";

const SWATCHES = {
  black: "#111",
  white: "#fff",
  gray: "#999",
  red: "#e5484d",
  orange: "#f90",
  yellow: "#f5d90a",
  green: "#46a758",
  blue: "#3e8ef7",
  purple: "#a567e8",
  pink: "#f9a",
  brown: "#a1693c",
};
const SMALL = 0.012; // share of the keyframe below which an object is also shown enlarged

export const swatch = (word) => SWATCHES[word] && h("i.swatch", { style: `background:${SWATCHES[word]}` });
export const described = (object) =>
  [object.kind, ...object.words.filter((word) => word !== object.kind && !word.includes(":"))].join(" ");

const path = (outline, [width, height]) =>
  outline
    .map(
      (ring) => `M${ring.map(([x, y]) => `${(x * width).toFixed(1)} ${(y * height).toFixed(1)}`).join("L")}Z`,
    )
    .join("");

function outlined(href, size, ...outlines) {
  const [width, height] = size;
  return h("svg", { viewBox: `0 0 ${width} ${height}` }, h("image", { href, width, height }), outlines);
}

function boxShare(outline) {
  const points = outline.flat();
  const extent = (side) => Math.max(...points.map((p) => p[side])) - Math.min(...points.map((p) => p[side]));
  return extent(0) * extent(1);
}

export class Card {
  /** `subject` is the place of the object that a mark is about, if marks are taken. */
  constructor(card, subject = 0) {
    this.card = card;
    this.subject = subject < card.found ? card.objects[subject] : null;
    this.chosen = this.subject;
    this.picture = h("div.picture", { onclick: (event) => this.clicked(event) });
    this.chips = h("span.chips", { role: "group", "aria-label": "Objects" });
    this.add = tool("plus", "Add to the query objects (A)", () => this.addChosen(), { tabindex: -1 });
    this.save = tool("save", "Save (S)", () => this.saveChosen(), { tabindex: -1 });
    const still = card.end <= card.start;
    const name = fileName(card.video);
    const time = still ? "" : `${clock(card.start)}–${clock(card.end)}`;
    this.frame = h(
      "div.frame",
      {},
      this.picture,
      h(
        "button.play",
        {
          "aria-label": still ? "Open" : "Play",
          title: still ? "Open (P)" : "Play (P)",
          tabindex: -1,
          onclick: () => this.play(),
        },
        icon(still ? "picture" : "play"),
      ),
    );
    const score = card.score == null ? "" : `\nScore ${card.score.toFixed(3)}`;
    this.element = h(
      "article.card",
      {
        tabindex: -1,
        "data-shot": card.shot,
        "aria-label": `${name} ${time}`,
        onkeydown: (event) => this.#key(event),
      },
      this.frame,
      h("div.row", {}, this.chips, card.objects.length > 0 && [this.add, this.save]),
      h(
        "div.caption",
        { title: `${card.video}\n${time}${score}` },
        h("span.name", {}, name),
        !still && clock(card.start),
      ),
    );
    this.element.card = this;
    this.#draw();
    this.#drawChips();
    this.showKept();
  }

  /** What Add and Save act on. */
  get current() {
    return this.chosen ?? this.card.objects[0];
  }

  get keys() {
    return {
      p: () => this.play(),
      enter: () => this.play(),
      a: () => this.addChosen(),
      s: () => this.saveChosen(),
      o: () => this.#next(),
    };
  }

  clicked(event) {
    const object = this.card.objects[event.target.dataset.place];
    if (object) this.choose(object);
    else this.play();
  }

  choose(object) {
    this.chosen = object;
    this.#draw();
    this.#drawChips();
    this.showKept();
    this.element.focus({ preventScroll: true });
    search.choose(object);
  }

  play() {
    const { shot, end, objects, found } = this.card;
    const lit = objects.filter((each, place) => place < found || each === this.chosen);
    play(
      shot,
      lit.map((each) => each.id),
      end,
    );
  }

  addChosen = () => this.current && search.add(this.current.id);
  saveChosen = () => this.current && search.toggleSaved(this.current.id);

  showKept() {
    this.add.setAttribute("aria-pressed", search.isExample(this.current?.id));
    this.save.setAttribute("aria-pressed", search.isSaved(this.current?.id));
  }

  #next() {
    const { objects } = this.card;
    if (objects.length) this.choose(objects[(objects.indexOf(this.chosen) + 1) % objects.length]);
  }

  #key(event) {
    const act = this.keys[event.key.toLowerCase()];
    const onButton = event.target !== this.element && [" ", "Enter"].includes(event.key);
    if (!act || onButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) act();
  }

  #role(object, place) {
    if (object === this.subject) return "subject";
    if (object === this.chosen) return "chosen";
    if (place < this.card.found) return "found";
    return object.kind === "background" ? "background" : "other";
  }

  #draw() {
    const { shot, keyframe, objects, found } = this.card;
    const shown = this.chosen;
    if (!keyframe) {
      fill(
        this.picture,
        h("span.blank", {}, h("span", {}, "No picture"), h("small", {}, shown && described(shown))),
      );
      return;
    }
    const stroke = (object, outline, size, place) =>
      h(`path.${this.#role(object, place)}`, { d: path(outline, size), "data-place": place });
    const alone = (object) => {
      const outline = stroke(object, object.cutout, object.thumbnail, objects.indexOf(object));
      return outlined(pictureOf(object.id), object.thumbnail, outline);
    };
    const outlines = objects.map((each, place) => stroke(each, each.outline, keyframe, place)).reverse();
    // An object that the keyframe lacks, or shows as a speck, appears in a corner as it is best seen.
    const insets = objects.filter(
      (each, place) =>
        (place < found || each === shown) &&
        each.thumbnail &&
        (!each.outline.length || boxShare(each.outline) < SMALL),
    );
    const whole = outlined(keyframeOf(shot), keyframe, outlines);
    const unseen = shown?.thumbnail && !shown.outline.length;
    const corner = [
      ...insets
        .filter((each) => !unseen || each !== shown)
        .slice(0, 1)
        .map(alone),
    ];
    if (unseen && !corner.length) corner.push(whole);
    const middle = shown?.outline[0]?.[0];
    const side = unseen ? ".small" : middle && middle[0] > 0.6 && middle[1] < 0.55 ? ".left" : "";
    fill(
      this.picture,
      unseen ? alone(shown) : whole,
      corner.length > 0 && h(`span.inset${side}`, {}, corner),
    );
  }

  #drawChips() {
    const chip = (object, place) =>
      h(
        `button.chip.${this.#role(object, place)}`,
        {
          title: described(object),
          "aria-label": described(object),
          "aria-pressed": object === this.chosen,
          tabindex: -1,
          onclick: () => this.choose(object),
        },
        object.words.map(swatch).find(Boolean) ?? swatch("gray"),
      );
    const { objects, more } = this.card;
    fill(
      this.chips,
      objects.map(chip),
      more > 0 &&
        h(
          "button.more",
          { title: "All objects of the shot", tabindex: -1, onclick: () => this.play() },
          `+${more}`,
        ),
    );
  }
}

search.on("change", () => document.querySelectorAll(".card").forEach((each) => each.card.showKept()));

/** Cards among which the arrow keys move. Tab stops at one of them. */
export function grid(cards) {
  const elements = cards.map((each) => each.element);
  if (elements.length) elements[0].tabIndex = 0;
  const onfocusin = (event) =>
    elements.forEach((each) => (each.tabIndex = each.contains(event.target) ? 0 : -1));
  const onkeydown = (event) => {
    const across = elements.filter((each) => each.offsetTop === elements[0].offsetTop).length;
    const at = elements.findIndex((each) => each.contains(event.target));
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -across,
      ArrowDown: across,
      Home: -at,
      End: elements.length - 1 - at,
    };
    if (!(event.key in steps) || event.altKey || event.metaKey) return;
    event.preventDefault();
    elements[at + steps[event.key]]?.focus();
  };
  return h("div.grid", { onfocusin, onkeydown }, elements);
}
