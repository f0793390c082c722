// Where the user is. All of it stands in the address, so Reload, Back and bookmarks keep it.

const listeners = [];

/** The view's name as `view`, and its parameters. */
export function place() {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || "search" };
}

export function link({ view, ...parameters }) {
  const kept = Object.entries(parameters).filter(([, value]) => value || value === "0");
  return `#/${view}${kept.length ? `?${new URLSearchParams(kept)}` : ""}`;
}

/** Change some parameters; null removes one. With `replace`, Back passes over the present place. */
export function go(changes, { replace = false, state = null } = {}) {
  const target = link({ ...place(), ...changes });
  if (replace || target === location.hash) history.replaceState(history.state, "", target);
  else history.pushState(state, "", target);
  announce();
}

export const onPlace = (listener) => listeners.push(listener);
export const announce = () => listeners.forEach((listener) => listener(place()));

/** A parameter as a count; anything else is 0. */
export const whole = (text) => (/^\d{1,10}$/.test(text) ? Number(text) : 0);

addEventListener("popstate", announce);
