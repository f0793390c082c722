// How much the library holds. It is asked again every few seconds, so that new videos appear by themselves.

import { peek } from "./api.js";
import { counted, empty, fill, h, message } from "./dom.js";

const EVERY = 3000; // milliseconds

export const holdings = {};

export async function readHoldings() {
  Object.assign(holdings, await peek("/status"));
  const { library, videos, shots, objects } = holdings;
  const counts = [counted(videos, "video"), counted(shots, "shot"), counted(objects, "object")].join(" · ");
  fill(document.getElementById("holdings"), counts).title = library;
}

export function watchHoldings(changed) {
  const banner = document.getElementById("offline");
  const look = async () => {
    const before = holdings.revision;
    try {
      if (!document.hidden) await readHoldings();
      banner.hidden = true;
      if (holdings.revision !== before) changed();
    } catch (error) {
      const signIn = [
        "Your token no longer works. ",
        h("button.link", { onclick: () => location.reload() }, "Sign in again"),
        "; your marks are kept.",
      ];
      fill(banner, error.status === 401 ? signIn : message(error.message)).hidden = false;
    }
    setTimeout(look, EVERY);
  };
  setTimeout(look, EVERY);
}

export function howToFill() {
  const plain = /^[\w/.:\\-]+$/.test(holdings.library);
  const there = `--library ${plain ? holdings.library : `'${holdings.library.replaceAll("'", "'\\''")}'`}`;
  return empty(
    "This library is empty",
    "Index videos or pictures, or folders of them, in a terminal. They appear here as each is done.",
    h("pre", {}, `mpeg7 index PATH... ${there}`),
    "Or bring in MPEG-7 descriptions from another tool:",
    h("pre", {}, `mpeg7 import PATH... ${there}`),
    h("p", {}, message("With no footage at hand, `mpeg7 demo` makes a small library to try.")),
  );
}
