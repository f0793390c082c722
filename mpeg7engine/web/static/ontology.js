// The ontology page: the curves of the fuzzy words, how many objects each word holds for, and keywords' votes.

import { get } from "./api.js";
import { swatch } from "./card.js";
import { fill, h, message, number } from "./dom.js";
import { link } from "./place.js";
import { STANDINGS } from "./votes.js";

const ABOUT_CURVES =
  "A word holds where its curve is above the dashed line, and the height of the curve orders the hits. " +
  "The ranges change only when the library's owner runs `mpeg7 ontology fit`.";

export class Ontology {
  element = h("div.document");

  libraryChanged = () => this.update({}, true);

  async update(_, entered) {
    if (!entered) return;
    const [descriptors, keywords] = await Promise.all([get("/ontology"), get("/keywords")]);
    const shipped = descriptors.every((each) => each.shipped !== false);
    fill(
      this.element,
      h(
        "section",
        {},
        h("h1", {}, "Membership curves"),
        h(
          "p.dim",
          {},
          message(ABOUT_CURVES),
          shipped ? " These came with the program." : " These were fitted for this library.",
        ),
        h(
          "div.wide",
          {},
          h("img.curves", {
            src: `/api/ontology.svg?at=${Date.now()}`,
            alt: "Membership of each fuzzy word by measured value",
          }),
        ),
      ),
      h(
        "section",
        {},
        h("h1", {}, "Keywords and their votes"),
        h("p.dim", {}, "Objects by what users have said of them. Contested ones do not train the keyword."),
        h("div.wide", {}, votesTable(keywords)),
      ),
      h("section", {}, h("h1", {}, "Words"), h("div.descriptors", {}, descriptors.map(wordsOf))),
    );
  }
}

function votesTable(keywords) {
  const row = (keyword) => {
    const votes = (standing) => link({ view: "keywords", name: keyword.name, tab: "votes", standing });
    return h(
      "tr",
      {},
      h("td", {}, h("a", { href: votes(), title: keyword.definition }, keyword.name)),
      h("td.number", {}, number(keyword.judgements)),
      STANDINGS.map((each) =>
        h(
          "td.number",
          {},
          keyword[each] ? h("a", { href: votes(each) }, number(keyword[each])) : h("span.dim", {}, "0"),
        ),
      ),
      h(
        "td",
        {},
        h(
          "span.shares",
          {},
          STANDINGS.map((each) => h(`i.${each}`, { style: `flex:${keyword[each]}` })),
        ),
      ),
    );
  };
  const headings = [
    h("th", {}, "keyword"),
    ["votes", ...STANDINGS].map((each) => h("th.number", {}, each)),
    h("th"),
  ];
  return h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, keywords.map(row)));
}

function wordsOf({ descriptor, mpeg7, unit, words, unknown }) {
  const most = Math.max(1, ...words.map((each) => each.count));
  const short = (value) => Number(value.toPrecision(3));
  const row = ({ word, typed, low, high, count }) => {
    const range =
      low == null && high == null
        ? ""
        : high == null
          ? `from ${short(low)}`
          : low == null
            ? `to ${short(high)}`
            : `${short(low)} to ${short(high)}`;
    return h(
      "a",
      {
        href: link({
          view: "search",
          q: descriptor === "activity" ? `where activity: ${word}` : `[${typed}]`,
        }),
        title: range && `${range} (${unit})`,
      },
      h("span", {}, swatch(word), word),
      h("span.bar", {}, h("i", { style: `width:${(100 * count) / most}%` })),
      h("span.number", {}, number(count)),
    );
  };
  return h(
    "div.descriptor",
    {},
    h("h3", {}, descriptor, h("small.dim", {}, mpeg7)),
    words.map(row),
    unknown > 0 && h("small.dim", {}, `${number(unknown)} unknown`),
  );
}
