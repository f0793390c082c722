// What has not been sent yet, such as marks and half-written queries. It is kept for each user and library.

let owner = "";

export const rememberFor = (user, library) => (owner = JSON.stringify([user, library]));

export function recall(name, otherwise = null) {
  return JSON.parse(localStorage.getItem(owner + name)) ?? otherwise;
}

/** Null forgets. */
export function remember(name, value) {
  if (value == null) localStorage.removeItem(owner + name);
  else localStorage.setItem(owner + name, JSON.stringify(value));
}
