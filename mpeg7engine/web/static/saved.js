// The saved area: the finds that are kept with the search.

import { address, pictureOf } from "./api.js";
import { described } from "./card.js";
import { clock, empty, fileName, fill, h, tool } from "./dom.js";
import { downloadButtons } from "./downloads.js";
import { cutOut } from "./examples.js";
import { tell } from "./notices.js";
import { play } from "./player.js";
import { search } from "./search.js";

function tile({ id, object }) {
  const remove = async () => {
    await search.unsave([id]);
    if (object) tell("Removed from the saved objects.", ["Undo", () => search.save([id])]);
  };
  const picture = object
    ? cutOut(pictureOf(id), described(object))
    : h("small.blank", {}, "Its video was removed");
  return h(
    "div.kept",
    { "data-object": id },
    h(
      "button.thumbnail",
      { disabled: !object, "aria-label": "Play", onclick: () => play(object.shot, [id]) },
      picture,
    ),
    h(
      "span.corner",
      {},
      object && tool("plus", "Add to the query objects", () => search.add(id)),
      tool("close", "Remove", remove),
    ),
    object &&
      h(
        "div.caption",
        { title: object.video },
        h("span.name", {}, fileName(object.video)),
        h("span", {}, clock(object.start)),
      ),
  );
}

export class Saved {
  #key = null;

  constructor() {
    this.body = h("div.body");
    this.foot = h("div.foot.downloads");
    this.parts = [this.body, this.foot];
  }

  update() {
    const { name, saved } = search.record;
    const key = JSON.stringify([name, saved]);
    if (key === this.#key) return;
    this.#key = key;
    const url = (form) => address("/api/search/saved/download", { name, form });
    fill(
      this.body,
      saved.length
        ? saved.toReversed().map(tile)
        : empty("Nothing saved", "The bookmark on a card keeps its object here."),
    );
    fill(this.foot, saved.length > 0 && [h("small.dim", {}, "Download"), downloadButtons(url)]);
  }
}
