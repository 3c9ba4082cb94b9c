// Starts the page, and shows the mode that the address names.

import { readAddress, standAt } from "./address.js";
import { ask, stopThinking } from "./api.js";
import { attempt, warn } from "./controls.js";
import { fill, h } from "./dom.js";
import { recall, remember } from "./memory.js";
import { analyse } from "./modes/analyse.js";
import { play } from "./modes/play.js";
import { review } from "./modes/review.js";
import { capital } from "./words.js";

// A mode is called with { root, subject, setup, left }. The signal `left` fires when it is replaced.
const MODES = { play, analyse, review };
let visit = new AbortController();

async function showMode() {
  const { mode: asked, subject } = readAddress();
  const mode = Object.hasOwn(MODES, asked) ? asked : "play";
  visit.abort();
  visit = new AbortController();
  const left = visit.signal;
  stopThinking();
  warn();
  standAt(mode, subject);
  document.title = `${capital(mode)} · solver`;
  for (const tab of document.querySelector("nav").querySelectorAll("a")) {
    tab.ariaCurrent = tab.hash.startsWith(`#${mode}`) ? "page" : null;
  }
  const root = h("div");
  fill(document.querySelector("main"), root);
  const setup = await ask("setup", {}, { signal: left });
  await MODES[mode]({ root, subject, setup, left });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme || system) === "dark" ? "light" : "dark";
  remember("theme", dataset.theme === system ? "" : dataset.theme);
}

document.documentElement.dataset.theme = recall("theme", "");
document.getElementById("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", () => attempt(showMode));
attempt(showMode);
