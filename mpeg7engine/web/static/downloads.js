// Taking hits away as CSV, MPEG-7 or clips.

import { download } from "./api.js";
import { counted, h } from "./dom.js";
import { complain, tell } from "./notices.js";

const FORMS = [
  ["csv", "CSV"],
  ["mpeg7", "MPEG-7"],
  ["clips", "Clips"],
];

async function fetchForm(form, url) {
  if (form === "clips") tell("Cutting the clips. The download starts when they are ready.");
  const missing = Number((await download(url)).headers.get("X-Missing-Media"));
  if (missing)
    complain(
      new Error(
        `The media of ${counted(missing, "video")} could not be read. See MISSING.txt in the download.`,
      ),
    );
}

/** `url` gives the address for a form. */
export function downloadButtons(url) {
  return FORMS.map(([form, label]) => {
    const onclick = () => {
      button.disabled = true;
      button.closest("details")?.removeAttribute("open");
      return fetchForm(form, url(form)).finally(() => (button.disabled = false));
    };
    const button = h("button", { "aria-label": `Download ${label}`, onclick }, label);
    return button;
  });
}

export const downloadMenu = (url) =>
  h("details.menu", {}, h("summary", {}, "Download"), h("div", {}, downloadButtons(url)));

addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
});
