// A keyword's votes: each judged object with who said what, and the user's own vote to change.

import { get, keywordPath, latest, pictureOf, send } from "./api.js";
import { described } from "./card.js";
import { empty, fileName, fill, h, number, pager, refill } from "./dom.js";
import { cutOut } from "./examples.js";
import { go, place, whole } from "./place.js";
import { play } from "./player.js";

const SIZE = 30; // objects on a page
export const STANDINGS = ["confirmed", "contested", "rejected"];

export function votes({ name }, { changed }) {
  const [ask, head, body] = [latest(), h("div.tools"), h("div.body")];

  function tile({ id, standing, relevant, irrelevant, own, object }) {
    const vote = (label, verdict, mine) => {
      const onclick = async () => {
        await send("POST", keywordPath(name, "/feedback"), {}, { [mine ? "withdraw" : verdict]: [id] });
        changed();
        load();
      };
      const title = mine ? "Your vote. Click to withdraw it." : `Vote ${verdict}`;
      return h(
        `button.${verdict}`,
        { "aria-pressed": mine, title, "data-key": `${id} ${verdict}`, onclick },
        label,
      );
    };
    const voters = (sign, users) =>
      users.length > 0 && h("small.name", { title: users.join(", ") }, `${sign} ${users.join(", ")}`);
    const picture = object
      ? cutOut(pictureOf(id), described(object))
      : h("small.blank", {}, "Not in this library");
    return h(
      "div.voted",
      { "data-object": id },
      h(
        "button.thumbnail",
        {
          disabled: !object,
          title: object && fileName(object.video),
          onclick: () => play(object.shot, [id]),
        },
        picture,
      ),
      h(`span.standing.${standing}`, {}, standing),
      h(
        "div.buttons",
        {},
        vote(`Yes ${relevant.length}`, "relevant", own === true),
        vote(`No ${irrelevant.length}`, "irrelevant", own === false),
      ),
      voters("Yes:", relevant),
      voters("No:", irrelevant),
    );
  }

  function load() {
    const standing = STANDINGS.find((each) => each === place().standing);
    const offset = whole(place().offset);
    const filter = (each) =>
      h(
        "button",
        { "aria-pressed": each === standing, onclick: () => go({ standing: each, offset: null }) },
        each ?? "all",
      );
    ask(
      get(keywordPath(name, "/votes"), { standing, offset, size: SIZE }),
      ({ objects, total, offset: first, users }) => {
        const who = Object.entries(users)
          .map(([user, count]) => `${user} ${number(count)}`)
          .join(" · ");
        fill(
          head,
          h("span.segments", {}, [undefined, ...STANDINGS].map(filter)),
          h("span.dim.name", { title: who }, who && `Judgements by ${who}`),
          pager(first, objects.length, total, SIZE, (to) => go({ offset: to })),
        );
        const none = empty(standing ? `No object is ${standing}` : `Nobody has judged ${name} yet`);
        refill(body, objects.length ? h("div.votes", {}, objects.map(tile)) : none);
      },
      (error) => fill(body, empty("That did not work", error.message)),
    );
  }

  load();
  return { element: h("div.column", {}, head, body) };
}
