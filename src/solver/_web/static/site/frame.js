// What the static build adds around every screen: the engine's progress, notices, and updates.

import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { BUILD, HOME, isSettled, scriptAddress, startWorker, tellWorker } from "./engine.js";

const UPDATE_MILLISECONDS = 3_600_000;

const loading = h("div.loading", { role: "status" });
const notices = { engine: h("div"), storage: h("div"), update: h("div") };
let hasStarted = false;
let hasBeenUsed = false;
let isOutdated = false;
let hasAskedToPersist = false;

/** Does nothing when a server serves the page. */
export function startSite() {
  if (!BUILD) return;
  const { version } = BUILD;
  const box = h("div.site-notices", { role: "alert" }, Object.values(notices));
  document.querySelector("main")?.before(loading, box);
  startEngine(BUILD);
  addEventListener("online", () => tellWorker({ kind: "retry" }));
  for (const type of ["click", "keydown", "input", "drop"]) {
    addEventListener(type, () => (hasBeenUsed = true), { capture: true, once: true });
  }
  try {
    new BroadcastChannel(HOME).onmessage = ({ data }) => data !== version && offerUpdate();
  } catch {
    // A browser that forbids storage may refuse the channel, but then has no service worker either.
  }
}

/** What `setup` will most likely answer, while the engine cannot be asked yet. Otherwise null. */
export function expectedSetup() {
  if (!BUILD || hasStarted) return null;
  /** @type {{ version: string, setup: Server.Setup }} */
  const last = recall("setup", BUILD);
  return last.version === BUILD.version ? last.setup : BUILD.setup;
}

/** @param {Server.Setup} setup */
export function rememberSetup(setup) {
  if (BUILD) remember("setup", { version: BUILD.version, setup });
}

/** Call it between two screens, where a reload loses nothing unless requests are under way. */
export function reloadIfOutdated() {
  const reloads = isOutdated && isSettled();
  if (reloads) location.reload();
  return reloads;
}

/** @param {Site.Build} build */
function startEngine(build) {
  showProgress({ label: "Loading the engine", done: 0, total: 1 });
  startWorker(build, (status) => {
    if (status.kind === "progress") {
      showProgress(status);
    } else if (status.kind === "download failed") {
      const message = `The download of ${status.what} failed. Check your connection, or reload.`;
      offerRetry(message, () => tellWorker({ kind: "retry" }));
    } else if (status.kind === "crashed") {
      offerRetry(`${status.message} Your saved games are safe.`, () => startEngine(build));
    } else if (status.kind === "storage") {
      showStorage(status.available);
    } else if (status.kind === "saved") {
      askToPersist();
    } else {
      fill(loading);
      fill(notices.engine);
      if (!hasStarted) keepUpToDate();
      hasStarted = true;
    }
  });
}

/** @param {{ label: string, done?: number, total?: number }} progress */
function showProgress({ label, done, total }) {
  fill(notices.engine);
  if (loading.textContent !== label) {
    fill(loading, h("progress", { "aria-label": label }), h("span", label));
  }
  if (done !== undefined) Object.assign(loading.firstChild ?? {}, { max: total, value: done });
}

/**
 * @param {string} message
 * @param {() => void} retry
 */
function offerRetry(message, retry) {
  fill(loading);
  // The host may have replaced this version, and then no longer has its files.
  if (hasStarted) checkForUpdate();
  const again = button("Try again", () => {
    fill(notices.engine);
    if (isOutdated) location.reload();
    else retry();
  });
  fill(notices.engine, h("span", message), again);
}

/** @param {boolean} available */
function showStorage(available) {
  const goOn = button("Go on without saving", () => {
    tellWorker({ kind: "stop saving" });
    addEventListener("beforeunload", (event) => event.preventDefault());
    const advice = "To keep your games, export them from the first page before you close this tab.";
    fill(notices.storage, h("span", `Nothing is being saved. ${advice}`));
  });
  const message =
    "The browser does not let this page store anything, so no game can be saved. Allow this " +
    "site to keep data, and reload.";
  fill(notices.storage, !available && [h("span", message), goOn]);
}

/** Without this, a browser that runs short of space may delete the games. */
function askToPersist() {
  if (!hasAskedToPersist) navigator.storage?.persist().catch(() => {});
  hasAskedToPersist = true;
}

/** Begins once the engine is here, so that the service worker finds its files in the cache. */
function keepUpToDate() {
  document.addEventListener("visibilitychange", () => document.hidden || checkForUpdate());
  setInterval(checkForUpdate, UPDATE_MILLISECONDS);
  checkForUpdate();
}

async function checkForUpdate() {
  try {
    const address = scriptAddress(`${HOME}service-worker.js`);
    await (await navigator.serviceWorker.register(address)).update();
  } catch {
    // The browser is offline, or allows no service worker. The page works without one.
  }
}

function offerUpdate() {
  isOutdated = true;
  if (!hasBeenUsed) return location.reload();
  const reload = button("Reload", () => location.reload());
  fill(notices.update, h("span", "A new version is ready."), reload);
}
