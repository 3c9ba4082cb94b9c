// Starts the page, and shows the mode that the address names.

import { readAddress, standAt } from "./address.js";
import { ask, NoAnswer, stopThinking, whenReconnected } from "./api.js";
import { acceptDrops } from "./coach/drop.js";
import { attempt, warn } from "./controls.js";
import { fill, h } from "./dom.js";
import { recall, remember } from "./memory.js";
import { coach } from "./modes/coach.js";
import { play } from "./modes/play.js";
import { review } from "./modes/review.js";
import { study } from "./modes/study.js";
import { guardPresses } from "./presses.js";
import { capital } from "./words.js";

// A mode is called with { root, subject, setup, left }. The signal `left` fires when it is replaced.
const MODES = { play, study, review, coach };
const FORMER = { analyse: "study" }; // in links that people have kept
let visit = new AbortController();

async function showMode() {
  const { mode: asked, subject } = readAddress();
  const mode = Object.keys(MODES).find((one) => [asked, FORMER[asked]].includes(one)) ?? "play";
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
  const main = document.querySelector("main");
  if (main.contains(document.activeElement)) main.focus({ preventScroll: true });
  fill(main, root);
  try {
    const setup = await ask("setup", {}, { signal: left });
    await MODES[mode]({ root, subject, setup, left });
  } catch (error) {
    if (error instanceof NoAnswer) whenReconnected().then(() => left.aborted || attempt(showMode));
    throw error;
  }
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
guardPresses();
acceptDrops();
attempt(showMode);
