// Short messages at the foot of the page, and questions that need an answer.

import { fill, h, message, tool } from "./dom.js";

const SHOWN = 8000; // milliseconds: time to read a sentence and reach for Undo

function show(notice) {
  // A modal dialog hides all that is outside it.
  const notices = document.getElementById("notices");
  const open = [...document.querySelectorAll("dialog[open]")].pop();
  open?.addEventListener("close", () => document.body.append(notices), { once: true });
  (open ?? document.body).append(fill(notices, notice));
}

/** `action` is a label and a function. */
export function tell(text, action) {
  const notice = h(
    "div.notice",
    { role: "status" },
    h("span", {}, message(text)),
    action && h("button.link", { onclick: () => (notice.remove(), action[1]()) }, action[0]),
    tool("close", "Dismiss", () => notice.remove()),
  );
  show(notice);
  setTimeout(() => notice.remove(), SHOWN);
}

/** It stays until the user clicks somewhere. */
export function complain(error) {
  const notice = h(
    "div.notice.bad",
    { role: "alert" },
    h("span", {}, message(error.message)),
    tool("close", "Dismiss", () => notice.remove()),
  );
  show(notice);
}

addEventListener("pointerdown", (event) => {
  if (!event.target.closest(".notice")) document.querySelector(".notice.bad")?.remove();
});

export function dialog(title, ...content) {
  const element = h(
    "dialog.sheet",
    { "aria-label": title, onclose: () => setTimeout(() => element.remove()) },
    h("h2", {}, title),
    content,
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/** Runs `act` with the text that was typed, or on agreement when `value` is null. A refusal shows in place. */
export function ask({ title, text, value = null, verb, danger, act }) {
  const input = value == null ? null : h("input", { value, required: true, "aria-label": title });
  const fault = h("p.fault", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      await act(input?.value);
      element.close();
    } catch (error) {
      fill(fault, message(error.message));
    }
  };
  const buttons = h(
    "div.buttons",
    {},
    h("button", { onclick: () => element.close() }, "Cancel"),
    h(danger ? "button.danger" : "button.primary", { type: "submit" }, verb),
  );
  const element = dialog(title, h("form", { onsubmit }, text && h("p", {}, text), input, fault, buttons));
  input?.select();
}
