// The keys, and who is signed in.

import { send } from "./api.js";
import { h } from "./dom.js";
import { dialog } from "./notices.js";
import { holdings } from "./status.js";

const KEYS = [
  ["/", "Go to the query box; there Tab completes, and ↓ goes to the results"],
  ["← ↑ → ↓", "Move among the cards"],
  ["Space", "Mark as relevant"],
  ["X", "Skip this one"],
  ["Ctrl+Enter", "Submit the page"],
  ["Ctrl+Z", "Undo, while the message offers it"],
  ["N", "Skip the page"],
  ["P", "Play; then Space pauses, and ← → step a frame"],
  ["O", "Choose the card's next object"],
  ["A", "Add the object to the query objects"],
  ["S", "Save the object"],
];

export function showHelp() {
  const signOut = () => send("POST", "/sign-out").then(() => location.replace("/"));
  const element = dialog(
    "Keys",
    h(
      "dl.keys",
      {},
      KEYS.map(([key, what]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, what)]),
    ),
    h(
      "p.dim",
      {},
      "Your judgements are credited to ",
      h("strong", {}, holdings.user),
      ` in ${holdings.library}. `,
      "Scripts can use the same routes: see the ",
      h("a", { href: "/api", target: "_blank" }, "OpenAPI description"),
      ".",
    ),
    h(
      "div.buttons",
      {},
      h("button", { onclick: signOut }, "Sign out"),
      h("button.primary", { autofocus: true, onclick: () => element.close() }, "Close"),
    ),
  );
}
