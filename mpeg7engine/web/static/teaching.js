// Pages of the objects whose marks would teach a keyword most.

import { get, keywordPath, latest } from "./api.js";
import { counted, empty, fill, h, message } from "./dom.js";
import { MarkingPage, PAGE, keywordPupil, skip, skippedFor, unskip } from "./marking.js";
import { recall, remember } from "./memory.js";
import { holdings, howToFill } from "./status.js";

export function teaching({ name, definition }, { changed }) {
  const [pupil, ask, body, foot] = [keywordPupil(name), latest(), h("div.body"), h("div.foot")];
  // A page that has marks is kept: asked for again, it would differ once others have judged.
  const draft = `page ${name}`;
  let shown = null;

  function show(page, focus) {
    const next = (kept = null) => {
      remember(draft, kept);
      changed();
      load(true);
    };
    const kept = { page, definition, revision: holdings.revision };
    shown = new MarkingPage(page, pupil, {
      marked: () => remember(draft, kept),
      submitted: () => next(),
      undone: () => next(kept),
      passed: () => (
        skip(
          pupil,
          page.cards.map((each) => each.objects[0].id),
        ),
        next()
      ),
    });
    fill(body, page.cards.length ? shown.grid : done(page)).scrollTop = 0;
    fill(foot, shown.bar).inert = false;
    body.ariaBusy = null;
    if (focus || document.activeElement === document.body)
      body.querySelector(".card")?.focus({ preventScroll: true });
  }

  function done({ hidden }) {
    if (!holdings.shots) return howToFill();
    const again = h(
      "button",
      { onclick: () => (unskip(pupil), load(true)) },
      `Judge the ${counted(hidden, "skipped object")}`,
    );
    return empty(
      "Nothing is left to judge",
      `Every object that the definition of ${name} matches has been seen. A wider definition brings more.`,
      hidden > 0 && again,
    );
  }

  function load(focus) {
    const kept = recall(draft);
    const good = kept?.definition === definition && kept.revision === holdings.revision;
    body.ariaBusy = "true";
    body.dataset.waiting = "Choosing objects…";
    foot.inert = true;
    ask(
      good ? kept.page : get(keywordPath(name, "/page"), { size: PAGE, skipped: skippedFor(pupil) }),
      (page) => show(page, focus),
      (error) => {
        shown = body.ariaBusy = null;
        fill(foot);
        fill(body, empty("That did not work", h("p.fault", {}, message(error.message))));
      },
    );
  }

  load(false);
  return {
    element: h("div.column", {}, body, foot),
    key: (event) => !body.ariaBusy && shown?.key(event),
    libraryChanged: () => shown?.bar || load(false),
  };
}
