// Requests to the server, and the bar that shows while one is slow.

const PATIENCE = 150; // milliseconds before the bar shows, so that quick answers do not flicker

export class Refusal extends Error {
  constructor({ error, position, length }, status) {
    super(error);
    Object.assign(this, { position, length, status });
  }
}

export function address(path, parameters = {}) {
  const query = new URLSearchParams();
  for (const [name, given] of Object.entries(parameters)) {
    for (const value of [given].flat()) if (value != null) query.append(name, value);
  }
  return String(query) ? `${path}?${query}` : path;
}

let running = 0;
let timer;

/** Shows the bar until the work is done. */
export async function busy(work) {
  const bar = document.getElementById("busy");
  if (!running++) timer = setTimeout(() => (bar.hidden = false), PATIENCE);
  try {
    return await work;
  } finally {
    if (!--running) {
      clearTimeout(timer);
      bar.hidden = true;
    }
  }
}

/** The response if it is good; otherwise throws a `Refusal` that can be shown. */
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Refusal({ error: "The server does not answer. Is `mpeg7 serve` still running?" }, 0);
  });
  if (response.ok) return response;
  const fallback = { error: `The server failed with status ${response.status}.` };
  throw new Refusal(await response.json().catch(() => fallback), response.status);
}

const parsed = (response) => (response.status === 204 ? null : response.json());

export const peek = (path, parameters) => request(address(`/api${path}`, parameters)).then(parsed);
export const get = (path, parameters) => busy(peek(path, parameters));

export function send(method, path, parameters, body) {
  const options =
    body instanceof Blob
      ? { method, body }
      : { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  return busy(request(address(`/api${path}`, parameters), options).then(parsed));
}

/** Gives a function that runs work, and calls back only if no later work was started meanwhile. */
export function latest() {
  let turn = 0;
  return async (work, done, failed) => {
    const own = ++turn;
    const [outcome] = await Promise.allSettled([work]);
    if (own !== turn) return;
    if (outcome.status === "fulfilled") done?.(outcome.value);
    else failed?.(outcome.reason);
  };
}

/** Gives the response. It is fetched first, so that a refusal is a message and not a page of JSON. */
export async function download(url, options, name) {
  const response = await busy(request(url, options));
  const href = URL.createObjectURL(await busy(response.blob()));
  name ??= /filename="(.+)"/.exec(response.headers.get("Content-Disposition"))[1];
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return response;
}

export const keyframeOf = (shot) => `/api/shots/${shot}/keyframe`;
export const pictureOf = (object, cut) => address(`/api/objects/${object}/picture`, { cut });
export const keywordPath = (name, rest = "") => `/keywords/${encodeURIComponent(name)}${rest}`;
