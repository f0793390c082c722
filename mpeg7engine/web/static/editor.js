// A keyword's definition: words are picked or typed, and the count of matches follows.

import { get, keywordPath, send } from "./api.js";
import { Card, grid, swatch } from "./card.js";
import { counted, fill, h, message, number, refill } from "./dom.js";
import { Field } from "./field.js";
import { recall, remember } from "./memory.js";
import { ask, tell } from "./notices.js";
import { go } from "./place.js";

const SAMPLE = 12; // cards
const PAUSE = 200; // milliseconds without a key before the matches are counted

/** `keyword` is null for a new one. */
export function editor(keyword) {
  const draft = `definition ${keyword?.name ?? ""}`;
  const kept = recall(draft, {});
  let parts = null; // the picked words and other conditions of the text; null while that is not known
  let descriptors = [];
  let timer;
  let counting = false;

  const keep = () => remember(draft, { name: name.value, text: field.value });
  const name = h("input", {
    "aria-label": "Name",
    placeholder: "Such as YellowBus",
    value: kept.name,
    oninput: keep,
  });
  const field = new Field({
    label: "Description",
    placeholder: "Pick words below, or type them",
    description: true,
    onenter: () => count(),
    onchange() {
      keep();
      parts = null;
      drawWords();
      clearTimeout(timer);
      timer = setTimeout(count, PAUSE);
    },
  });
  field.value = kept.text ?? keyword?.definition ?? "";
  const [words, total, sample, fault] = [
    h("div.words"),
    h("h3.total", { role: "status" }),
    h("div"),
    h("p.fault", { role: "alert" }),
  ];
  const described = () => field.value.trim() || "any";

  /** One count at a time: free text can keep the server busy for seconds. */
  async function count() {
    if (counting) return;
    const text = field.value;
    counting = true;
    total.ariaBusy = "true";
    const found = await get("/matches", { description: text.trim() ? text : "any", size: SAMPLE }).catch(
      (error) => error,
    );
    counting = false;
    if (text !== field.value) return count();
    total.ariaBusy = null;
    if (found instanceof Error) {
      field.fault(found);
      fill(total, "No count");
      fill(sample);
      return;
    }
    parts = found;
    drawWords();
    fill(total, `${counted(found.objects, "object")} in ${counted(found.shots, "shot")}`);
    fill(
      sample,
      found.notes.map((each) => h("p.dim", {}, message(each))),
      grid(found.cards.map((each) => new Card(each))),
    );
  }

  function pick(descriptor, word) {
    const before = parts.picked[descriptor] ?? [];
    parts.picked[descriptor] = before.includes(word)
      ? before.filter((each) => each !== word)
      : [...before, word];
    const conditions = Object.entries(parts.picked)
      .filter(([, chosen]) => chosen.length)
      .map(([each, chosen]) =>
        chosen.length > 1 ? `${each}: ${chosen.join(" or ")}` : typed(each, chosen[0]),
      );
    field.value = [...conditions, ...parts.rest].join(", ");
    keep();
    drawWords();
    count();
  }

  const typed = (descriptor, word) =>
    descriptors.find((each) => each.descriptor === descriptor).words.find((each) => each.word === word).typed;

  function drawWords() {
    const button = (descriptor, { word, count: objects }) =>
      h(
        "button.word",
        {
          "aria-pressed": Boolean(parts?.picked[descriptor]?.includes(word)),
          disabled: !parts,
          title: counted(objects, "object"),
          "data-key": `${descriptor} ${word}`,
          onclick: () => pick(descriptor, word),
        },
        swatch(word),
        word,
      );
    const row = ({ descriptor, words: held }) => [
      h("span.dim", {}, descriptor),
      h(
        "div",
        { role: "group", "aria-label": descriptor },
        held.map((each) => button(descriptor, each)),
      ),
    ];
    refill(words, descriptors.map(row));
  }

  async function save() {
    const chosen = keyword?.name ?? name.value.trim().normalize();
    const taken =
      !keyword && (await get("/keywords")).find((each) => each.name.toLowerCase() === chosen.toLowerCase());
    try {
      if (!chosen) throw new Error("Give the keyword a name.");
      if (taken)
        throw new Error(`There is already a keyword ${taken.name}. Choose it in the list to change it.`);
      await send("PUT", keywordPath(chosen), {}, { description: described() });
    } catch (error) {
      return fill(fault, message(error.message));
    }
    remember(draft, null);
    tell(`Defined ${chosen}. Marks on these objects now teach it.`);
    go({ name: chosen, tab: "judge" });
  }

  const revert = () => {
    remember(draft, null);
    field.value = keyword.definition;
    count();
  };
  const act = () => send("DELETE", keywordPath(keyword.name)).then(() => go({ name: null, tab: null }));
  const remove = () =>
    ask({
      title: `Delete ${keyword.name}?`,
      text: "It goes for all users.",
      verb: "Delete",
      danger: true,
      act,
    });

  get("/ontology").then((found) => {
    descriptors = found.filter((each) => each.descriptor !== "activity"); // that is of shots
    drawWords();
  });
  count();
  const form = h(
    "div.form",
    {},
    !keyword && h("label", {}, "Name", name),
    h("div.described", {}, h("div", {}, "Description", total), field.element),
    words,
    h(
      "p.dim",
      {},
      "One word of each row must hold. Rule out only what is plainly something else: judging does the rest.",
    ),
    fault,
    h(
      "div.buttons",
      {},
      h("button.primary", { onclick: save }, "Save keyword"),
      keyword && h("button", { onclick: revert }, "Revert"),
      keyword && !keyword.judgements && h("button.quiet", { onclick: remove }, "Delete"),
      keyword?.judgements > 0 && h("small.dim", {}, `Its ${number(keyword.judgements)} judgements stay.`),
    ),
  );
  return {
    element: h("div.editor", {}, form, h("div.matches", {}, h("p.dim", {}, "Best matches"), sample)),
    libraryChanged: count,
  };
}
