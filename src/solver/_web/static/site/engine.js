// The static build's transport: requests go to a worker, which runs the server's routes.
/// <reference path="site.d.ts" />

/**
 * Null when a server serves the page.
 * @type {Site.Build | null}
 */
export const BUILD = JSON.parse(document.getElementById("build")?.textContent ?? "null");

/** The site's folder, which need not be the host's root. */
export const HOME = new URL(".", location.href).href;

const SETTLE_MILLISECONDS = 2000;

/** @type {Map<number, ReadableStreamDefaultController<string>>} */
const openAnswers = new Map();
/** @type {Site.ToWorker[]} */
const unsent = []; // waits for a worker that replaces a failed one
/** @type {Worker | null} */
let worker = null;
let lastId = 0;
let lastAnswerTime = 0;

// The content policy lets a script start a worker only from an address that a policy has passed.
const policy =
  BUILD &&
  Reflect.get(window, "trustedTypes")?.createPolicy("site", {
    createScriptURL: (/** @type {string} */ path) => new URL(path, import.meta.url).href,
  });

/**
 * @param {string} path from this folder
 * @returns {string}
 */
export const scriptAddress = (path) =>
  policy?.createScriptURL(path) ?? new URL(path, import.meta.url).href;

/**
 * Starts the engine, or starts it again after a crash.
 * @param {Site.Build} build
 * @param {(status: Site.Status) => void} onStatus
 */
export function startWorker(build, onStatus) {
  const started = new Worker(scriptAddress("worker/main.js"), { type: "module" });
  /** @param {string} message */
  const crash = (message) => {
    started.terminate();
    worker = null;
    for (const id of openAnswers.keys()) endAnswer(id);
    onStatus({ kind: "crashed", message });
  };
  started.onerror = (event) =>
    crash(event.message ? "The engine has stopped." : "The engine could not be downloaded.");
  started.onmessage = (/** @type {MessageEvent<Site.FromWorker>} */ { data }) => {
    if (data.kind === "crashed") return crash(data.message);
    if (data.kind !== "line") return onStatus(data);
    openAnswers.get(data.id)?.enqueue(data.text);
    if (data.last) endAnswer(data.id);
  };
  worker = started;
  tellWorker({ kind: "start", build, home: HOME });
  unsent.splice(0).forEach(tellWorker);
}

/** @param {Site.ToWorker} message */
export function tellWorker(message) {
  if (worker) worker.postMessage(message);
  else unsent.push(message);
}

/**
 * A route's answer, as the JSON lines that the server would send.
 * @param {string} route
 * @param {string} body
 * @param {AbortSignal} [signal]
 * @returns {ReadableStream<string>}
 */
export function askWorker(route, body, signal) {
  signal?.throwIfAborted();
  const id = ++lastId;
  signal?.addEventListener("abort", () => {
    if (!openAnswers.has(id)) return;
    endAnswer(id);
    tellWorker({ kind: "cancel", id });
  });
  tellWorker({ kind: "request", id, route, body });
  return new ReadableStream({ start: (answer) => void openAnswers.set(id, answer) });
}

/** @param {number} id */
function endAnswer(id) {
  openAnswers.get(id)?.close();
  openAnswers.delete(id);
  lastAnswerTime = performance.now();
}

/** Whether the page has been without requests for so long that no series of them is under way. */
export const isSettled = () =>
  openAnswers.size === 0 && performance.now() - lastAnswerTime > SETTLE_MILLISECONDS;
