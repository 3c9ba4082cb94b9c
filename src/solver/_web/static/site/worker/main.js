// The static build's engine: the server's routes, run by Pyodide in a worker.
//
// Open requests take turns, a slice each, so a search never keeps a move waiting. What a slice
// writes is stored before its answer is sent. If it cannot be, the slice is undone.

import { Downloads } from "./downloads.js";
import { Conflict, StoredFolder } from "./storage.js";

const SLICE_MILLISECONDS = 10;
const SLOW_START_MILLISECONDS = 10_000;
const MAX_CACHE_BYTES = 10_000_000; // of reviews, which are all held in memory
const STORE_FULL =
  "Nothing was changed, since the browser has no room to store it. Free some space on this " +
  "device, or export your games from the first page and go on elsewhere.";
const STORE_REFUSED = "Nothing was changed, since the browser does not let this page store it.";

/**
 * A request that has not had its last line.
 * @typedef {object} Job
 * @property {number} id
 * @property {string} route
 * @property {string} body
 * @property {boolean} [dropped]
 * @property {any} [answer] Python's generator of its lines, once it has begun
 * @property {string} [needs] the path of a network that it waits for
 */

/**
 * In the order of their next turns.
 * @type {Map<number, Job>}
 */
const jobs = new Map();
let wakeUp = () => {};
let isSaving = true; // until the user chooses to go on without a store
/** @type {Downloads} */
let downloads;

/** @param {Site.FromWorker} message */
const tellPage = (message) => postMessage(message);

self.onmessage = (/** @type {MessageEvent<Site.ToWorker>} */ { data }) => {
  if (data.kind === "start") {
    downloads = new Downloads(data.home, tellPage);
    run(data.build).catch(crash);
  } else if (data.kind === "request") {
    jobs.set(data.id, data);
    wakeUp();
  } else if (data.kind === "cancel") {
    cancel(data.id);
  } else if (data.kind === "retry") {
    downloads.retry();
  } else {
    isSaving = false;
  }
};

/** The browser lacks something that the engine needs. */
class Unsupported extends Error {
  message = "This browser cannot run the engine. It needs a newer one, with WebAssembly allowed.";
}

/** @param {unknown} error */
function crash(error) {
  console.error(error);
  const message = error instanceof Unsupported ? error.message : "The engine has stopped.";
  tellPage({ kind: "crashed", message });
}

/**
 * As on the server, a search is dropped, and any other request is still carried out.
 * @param {number} id
 */
function cancel(id) {
  const job = jobs.get(id);
  if (!job) return;
  job.dropped = Boolean(job.needs) || "serial" in JSON.parse(job.body);
  if (!job.needs) return;
  jobs.delete(id);
  if (!isNeeded(job.needs)) downloads.retry(); // so that a failed download is given up
}

/** @param {string} network */
const isNeeded = (network) => [...jobs.values()].some((job) => job.needs === network);

/** @param {Site.Build} build */
async function run(build) {
  const engine = new Engine(await startPython(build), build);
  tellPage({ kind: "started" });
  // Unlike a timer, a message is never delayed, even in a hidden tab.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => wakeUp();
  for (;;) {
    const job = [...jobs.values()].find((each) => !each.needs);
    if (job) {
      await engine.giveTurn(job);
      if (jobs.delete(job.id)) jobs.set(job.id, job);
      port2.postMessage(null);
    }
    await new Promise((resolve) => {
      wakeUp = () => resolve(null);
    });
  }
}

/** @param {Site.Build} build */
async function startPython(build) {
  if (!globalThis.WebAssembly) throw new Unsupported();
  const names = Object.keys(build.engine);
  const contents = (await downloads.get("the engine", Object.values(build.engine))) ?? [];
  tellPage({ kind: "progress", label: "Starting the engine" });
  /** @param {string} name */
  const content = (name) => contents[names.indexOf(name)];
  /** @type {string[]} */
  const addresses = [];
  /** @param {string} name */
  const address = (name, type = "text/javascript") => {
    addresses.push(URL.createObjectURL(new Blob([content(name)], { type })));
    return addresses[addresses.length - 1];
  };
  // Pyodide waits for ever on a module that the browser rejects. Checking it takes much memory.
  const check = setTimeout(async () => {
    const isValid = WebAssembly.validate(await content("pyodide.asm.wasm").arrayBuffer());
    if (!isValid) crash(new Unsupported());
  }, SLOW_START_MILLISECONDS);
  const { loadPyodide } = await import(address("pyodide.mjs"));
  const python = await loadPyodide({
    // Pyodide appends the module's file name, which the "#" turns into a fragment.
    indexURL: `${address("pyodide.asm.wasm", "application/wasm")}#`,
    createPyodideModule: (await import(address("pyodide.asm.mjs"))).default,
    stdLibURL: address("python_stdlib.zip", "application/zip"),
    lockFileContents: await content("pyodide-lock.json").text(),
    env: { XDG_DATA_HOME: "/data", XDG_CACHE_HOME: "/cache" },
  });
  clearTimeout(check);
  addresses.forEach(URL.revokeObjectURL);
  const packages = await content("packages.zip").arrayBuffer();
  python.unpackArchive(packages, "zip", { extractDir: sitePackages(python) });
  return python;
}

/** @param {any} python */
const sitePackages = (python) => python.runPython("import site; site.getsitepackages()[0]");

class Engine {
  #files;
  #data;
  #cache;
  #begin;
  #storeWorks = true;
  /**
   * By path, the networks that are still empty files.
   * @type {Map<string, Site.Download>}
   */
  #absentNetworks = new Map();
  /** @type {Set<string>} */
  #downloading = new Set();
  #openedAbsent = ""; // the first absent network that the last slice tried to read

  /**
   * @param {any} python
   * @param {Site.Build} build
   */
  constructor(python, build) {
    this.#files = python.FS;
    this.#data = new StoredFolder(python.FS, "data", "/data/solver");
    this.#cache = new StoredFolder(python.FS, "cache", "/cache/solver");
    const packages = sitePackages(python);
    for (const [name, download] of Object.entries(build.networks)) {
      const path = `${packages}/${name}`;
      python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      python.FS.writeFile(path, "");
      this.#absentNetworks.set(path, download);
    }
    /** @param {string} path */
    const touch = (path) => {
      for (const folder of [this.#data, this.#cache])
        folder.touched ||= path.startsWith(folder.root);
    };
    Object.assign(python.FS.trackingDelegate, {
      onWriteToFile: touch,
      onMovePath: (/** @type {string[]} */ ...paths) => paths.forEach(touch),
      onDeletePath: touch,
      onOpenFile: (/** @type {string} */ path) => {
        if (this.#absentNetworks.has(path)) this.#openedAbsent ||= path;
      },
    });
    const random = python.pyimport("random").SystemRandom();
    const routes = python.pyimport("solver._web.routes").Routes(undefined, python.toPy([]), random);
    const [Event, encode] = [python.pyimport("threading").Event, python.runPython("str.encode")];
    /** @param {Job} job */
    this.#begin = ({ route, body }) => {
      const [bytes, cancel] = [encode(body), Event()];
      const answer = routes.answer(route, bytes, cancel);
      bytes.destroy();
      cancel.destroy();
      return answer;
    };
  }

  /**
   * Runs a slice. A job begins again if it lacked a network, or if another tab got in first.
   * @param {Job} job
   */
  async giveTurn(job) {
    if (job.dropped) return finish(job);
    if (!job.answer) await this.#load();
    job.answer ??= this.#begin(job);
    this.#openedAbsent = "";
    let line = nextLine(job.answer);
    if (this.#openedAbsent) {
      close(job);
      if (isSaving) this.#data.discard();
      return this.#waitForNetwork(job, this.#openedAbsent);
    }
    try {
      await this.#save();
    } catch (error) {
      close(job);
      this.#data.discard();
      await this.#load();
      if (error instanceof Conflict) return;
      line = {
        text: `${JSON.stringify({ error: isFull(error) ? STORE_FULL : STORE_REFUSED })}\n`,
        last: true,
      };
    }
    if (line) tellPage({ kind: "line", id: job.id, ...line });
    if (line?.last) finish(job);
  }

  async #load() {
    if (!isSaving) return;
    const [data] = await Promise.allSettled([this.#data.load(), this.#cache.load()]);
    const available = data.status === "fulfilled";
    if (available !== this.#storeWorks) tellPage({ kind: "storage", available });
    this.#storeWorks = available;
  }

  /** Reviews can be searched again, so they give way to games, and failing to store one is fine. */
  async #save() {
    if (this.#cache.touched) await this.#saveCache(MAX_CACHE_BYTES);
    if (!isSaving || !this.#data.touched) return;
    const changed = await this.#data.save().catch(async (error) => {
      if (!isFull(error)) throw error;
      await this.#saveCache(0);
      return this.#data.save();
    });
    if (changed) tellPage({ kind: "saved" });
  }

  /** @param {number} limit in bytes */
  async #saveCache(limit) {
    this.#cache.trim(limit);
    if (isSaving) await this.#cache.save().catch(() => {});
  }

  /**
   * @param {Job} job
   * @param {string} path
   */
  #waitForNetwork(job, path) {
    if (job.dropped) return finish(job);
    job.needs = path;
    const download = this.#absentNetworks.get(path);
    if (!download || this.#downloading.has(path)) return;
    this.#fetchNetwork(path, download).catch(crash);
  }

  /**
   * @param {string} path
   * @param {Site.Download} download
   */
  async #fetchNetwork(path, download) {
    this.#downloading.add(path);
    const contents = await downloads.get("this game's neural network", [download], () =>
      isNeeded(path),
    );
    if (contents) {
      this.#files.writeFile(path, new Uint8Array(await contents[0].arrayBuffer()));
      this.#absentNetworks.delete(path);
    }
    this.#downloading.delete(path);
    for (const job of jobs.values()) if (job.needs === path) job.needs = undefined;
    tellPage({ kind: "idle" });
    downloads.retry(); // "idle" has just removed the notice of any other download's failure
    wakeUp();
  }
}

/**
 * Works for one slice, or until there is a line to send.
 * @param {any} lines
 */
function nextLine(lines) {
  const end = performance.now() + SLICE_MILLISECONDS;
  do {
    const { value } = lines.next();
    if (value) {
      const line = { text: String(value.text), last: Boolean(value.last) };
      value.destroy();
      return line;
    }
  } while (performance.now() < end);
  return null;
}

/** @param {Job} job */
function close(job) {
  job.answer?.close();
  job.answer?.destroy();
  job.answer = undefined;
}

/** @param {Job} job */
function finish(job) {
  close(job);
  jobs.delete(job.id);
}

/** @param {unknown} error */
const isFull = (error) => error instanceof DOMException && error.name === "QuotaExceededError";
