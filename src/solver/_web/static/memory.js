// What the page remembers between visits. Storage may be full or switched off, and that is fine:
// games are kept by the engine, and a position is in the address.

const VERSION = "solver.1.";

export function recall(key, otherwise = null) {
  try {
    return JSON.parse(localStorage.getItem(VERSION + key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** Null forgets. */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(VERSION + key);
    else localStorage.setItem(VERSION + key, JSON.stringify(value));
  } catch {
    // See above.
  }
}
