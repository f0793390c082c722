// Starts the app, and shows the page that the address names.

import { Bench } from "./bench.js";
import { empty, fill, h, message } from "./dom.js";
import { showHelp } from "./help.js";
import { Keywords } from "./keywords.js";
import { recall, remember, rememberFor } from "./memory.js";
import { complain } from "./notices.js";
import { Ontology } from "./ontology.js";
import { announce, link, onPlace, place } from "./place.js";
import { updatePlayer } from "./player.js";
import { search } from "./search.js";
import { Sparql } from "./sparql.js";
import { holdings, readHoldings, watchHoldings } from "./status.js";

const VIEWS = { search: Bench, keywords: Keywords, ontology: Ontology, sparql: Sparql };
const main = document.querySelector("main");
const made = {};
let shown = null;

function show(here) {
  const name = Object.hasOwn(VIEWS, here.view) ? here.view : "search";
  const view = (made[name] ??= new VIEWS[name]());
  const entered = view !== shown;
  if (entered) fill(main, (shown = view).element);
  remember(`place ${name}`, link({ ...here, play: null, lit: null, until: null }));
  for (const tab of document.querySelectorAll(".top [data-view]")) {
    tab.href = recall(`place ${tab.dataset.view}`, `#/${tab.dataset.view}`);
    tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
    if (tab.ariaCurrent) document.title = `${here.q ?? here.name ?? tab.textContent} · mpeg7engine`;
  }
  view.update(here, entered);
  updatePlayer(here);
}

function key(event) {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (event.key === "?" && !event.target.closest("input, textarea")) showHelp();
  else if (
    event.key === "z" &&
    (event.ctrlKey || event.metaKey) &&
    !event.target.closest("input, textarea")
  ) {
    document.querySelector(".notice .link")?.click();
  } else shown.key?.(event);
}

// The cookie has the token now, so the address can be bookmarked and shared.
history.replaceState(history.state, "", `/${location.hash}`);
addEventListener("unhandledrejection", (event) => complain(event.reason));

try {
  await readHoldings();
  rememberFor(holdings.user, holdings.library);
  fill(document.getElementById("account"), h("span.name", {}, holdings.user), h("kbd", {}, "?")).onclick =
    showHelp;
  await search.follow(place(), true);
  onPlace(show);
  announce();
  addEventListener("keydown", key);
  watchHoldings(() => shown.libraryChanged?.());
  if (!location.hash.includes("q=") && matchMedia("(hover: hover)").matches) made.search?.field.input.focus();
} catch (error) {
  fill(main, empty("The library cannot be shown", h("p", {}, message(error.message))));
}
