// Starts the page, and shows the mode that the address names.

import { readAddress, standAt } from "./address.js";
import { ask, NoAnswer, stopThinking, whenReconnected } from "./api.js";
import { acceptDrops } from "./coach/drop.js";
import { attempt, pageElement, warn } from "./controls.js";
import { fill, h } from "./dom.js";
import { recall, remember } from "./memory.js";
import { coach } from "./modes/coach.js";
import { play } from "./modes/play.js";
import { review } from "./modes/review.js";
import { sets } from "./modes/sets.js";
import { study } from "./modes/study.js";
import { guardPresses } from "./presses.js";
import { expectedSetup, reloadIfOutdated, rememberSetup, startSite } from "./site/frame.js";
import { capital } from "./words.js";

/** @type {Record<string, (context: ModeContext) => Promise<unknown>>} */
const MODES = { play, study, review, coach, sets };
/** @type {Record<string, string>} */
const OLD_MODE_NAMES = { analyse: "study" }; // in links that people have kept

let currentMode = new AbortController();

/** @returns {Promise<void>} */
async function showMode() {
  const { mode: asked, subject } = readAddress();
  const mode =
    Object.keys(MODES).find((name) => name === asked || name === OLD_MODE_NAMES[asked]) ?? "play";
  currentMode.abort();
  currentMode = new AbortController();
  const { signal } = currentMode;
  stopThinking();
  warn();
  standAt(mode, subject);
  document.title = `${capital(mode)} · solver`;
  for (const tab of pageElement("nav").querySelectorAll("a")) {
    tab.ariaCurrent = tab.hash.startsWith(`#${mode}`) ? "page" : null;
  }
  const root = h("div");
  const main = pageElement("main");
  if (main.contains(document.activeElement)) main.focus({ preventScroll: true });
  fill(main, root);
  try {
    /** @param {Server.Setup} setup */
    const show = (setup) => MODES[mode]({ root, subject, setup, signal });
    // The first screen does not wait for an engine that is still loading.
    const expected = mode === "play" && !subject && expectedSetup();
    const [setup] = await Promise.all([ask("setup", {}, { signal }), expected && show(expected)]);
    rememberSetup(setup);
    if (JSON.stringify(setup) !== JSON.stringify(expected)) await show(setup);
  } catch (error) {
    if (error instanceof NoAnswer) {
      whenReconnected().then(() => {
        if (!signal.aborted) attempt(showMode);
      });
    }
    throw error;
  }
}

/** A choice that matches the system's theme is not stored, so the page follows the system again. */
function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme || system) === "dark" ? "light" : "dark";
  remember("theme", dataset.theme === system ? "" : dataset.theme);
}

document.documentElement.dataset.theme = recall("theme", "");
pageElement("#theme").addEventListener("click", switchTheme);
addEventListener("hashchange", () => reloadIfOutdated() || attempt(showMode));
startSite();
guardPresses();
acceptDrops();
attempt(showMode);
