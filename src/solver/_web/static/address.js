// The address is "#mode/subject": a game's name, a position, or a review.

import { recall, remember } from "./memory.js";

const MODE_LINK = /^#(play|study|analyse|review|coach|sets)(\/|$)/;

export function readAddress(hash = location.hash) {
  const [mode, ...rest] = hash.slice(1).split("/");
  const subject = rest.join("/").replaceAll("+", " ");
  try {
    return { mode, subject: decodeURIComponent(subject) };
  } catch {
    return { mode, subject }; // a cut-off link; the server will say what is wrong with it
  }
}

/**
 * The mode and subject of a link to this page, wherever it was served. Null for any other text.
 * @param {string} text
 */
export function readLink(text) {
  const link = text.trim();
  const url = /^https?:\S+$/i.test(link) && URL.canParse(link) && new URL(link);
  return url && MODE_LINK.test(url.hash) ? readAddress(url.hash) : null;
}

/**
 * The name of the saved game that an address shows, if it shows one.
 * @param {{ mode: string, subject: string }} place
 */
export const gameAt = ({ mode, subject }) =>
  mode === "play" ? subject : subject.match(/^game\/([^/]*)/)?.[1];

/**
 * Keeps the tabs from leading to a game that was deleted, and tells the mode on show.
 * @param {string} name
 */
export function forgetGame(name) {
  for (const tab of document.querySelectorAll("nav a")) {
    const place = readAddress(tab.hash);
    if (gameAt(place) === name) tab.href = address(place.mode);
  }
  if (gameAt({ mode: "study", subject: recall("study", "") }) === name) remember("study", null);
  if (recall("undo")?.name === name) remember("undo", null);
  dispatchEvent(new CustomEvent("gamedeleted", { detail: name }));
}

export function address(mode, subject = "") {
  const legible = encodeURIComponent(subject)
    .replaceAll("%20", "+")
    .replace(/%(2C|2F|3A|3D)/g, decodeURIComponent);
  return subject ? `#${mode}/${legible}` : `#${mode}`;
}

let knownHash = location.hash;
addEventListener("hashchange", () => {
  knownHash = location.hash;
});

/** Keeps the address, and the mode's own tab, pointing at what is on show. */
export function standAt(mode, subject) {
  if (location.hash !== knownHash) return; // a link was just followed, and its event is to come
  // Without the query: the key there has been stored, and must not travel in a copied link.
  history.replaceState(null, "", location.pathname + address(mode, subject));
  knownHash = location.hash;
  document.querySelector(`nav a[href^="#${mode}"]`).href = address(mode, subject);
}

export function go(mode, subject) {
  if (location.hash === address(mode, subject)) dispatchEvent(new Event("hashchange"));
  else location.hash = address(mode, subject);
}
