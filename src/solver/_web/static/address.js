// The address is "#mode/subject": a game's name, a position, or a review.

export function readAddress() {
  const [mode, ...rest] = location.hash.slice(1).split("/");
  const subject = rest.join("/").replaceAll("+", " ");
  try {
    return { mode, subject: decodeURIComponent(subject) };
  } catch {
    return { mode, subject }; // a cut-off link; the server will say what is wrong with it
  }
}

export function address(mode, subject = "") {
  const legible = encodeURIComponent(subject)
    .replaceAll("%20", "+")
    .replace(/%(2C|2F|3A|3D)/g, decodeURIComponent);
  return subject ? `#${mode}/${legible}` : `#${mode}`;
}

/** Keeps the address, and the mode's own tab, pointing at what is on show. */
export function standAt(mode, subject) {
  // Without the query: the key there has been stored, and must not travel in a copied link.
  history.replaceState(null, "", location.pathname + address(mode, subject));
  document.querySelector(`nav a[href^="#${mode}"]`).href = address(mode, subject);
}

export function go(mode, subject) {
  if (location.hash === address(mode, subject)) dispatchEvent(new Event("hashchange"));
  else location.hash = address(mode, subject);
}
