// Fetches the engine's files for the worker, and keeps them for later visits.

const STALL_MILLISECONDS = 30_000; // without a byte, before a download counts as failed

export class Downloads {
  #home;
  #report;
  #retry = Promise.withResolvers();

  /**
   * @param {string} home the site's folder, which is also the name of the service worker's cache
   * @param {(status: Site.Status) => void} report
   */
  constructor(home, report) {
    this.#home = home;
    this.#report = report;
  }

  /**
   * The files' contents. After a failure it waits for `retry`, and gives up if no longer `wanted`.
   * @param {string} what the user is told that they are
   * @param {Site.Download[]} files
   */
  async get(what, files, wanted = () => true) {
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const received = files.map(() => 0);
    /** @type {Blob[]} */
    const contents = [];
    for (let again = false; wanted(); again = true) {
      const attempts = files.map(async (file, index) => {
        contents[index] ??= await this.#getOne(file, again, (bytes) => {
          received[index] = bytes;
          const done = received.reduce((sum, each) => sum + each);
          this.#report({ kind: "progress", label: `Loading ${what}`, done, total });
        });
      });
      const outcomes = await Promise.allSettled(attempts);
      if (outcomes.every(({ status }) => status === "fulfilled")) return contents;
      if (!wanted()) break;
      this.#report({ kind: "download failed", what });
      await this.#retry.promise;
    }
    return null;
  }

  retry() {
    this.#retry.resolve(null);
    this.#retry = Promise.withResolvers();
  }

  /**
   * Gzip's checksum exposes a file that is cut off or damaged, and such a file is not kept.
   * @param {Site.Download} file
   * @param {boolean} again whether to pass by the HTTP cache, which may hold the bad copy
   * @param {(bytes: number) => void} onProgress
   */
  async #getOne(file, again, onProgress) {
    const url = new URL(file.url, this.#home);
    // A browser may refuse the cache, or have no room in it. Only starting offline needs it.
    const cache = await globalThis.caches?.open(this.#home).catch(() => null);
    const kept = await cache?.match(url).catch(() => null);
    if (kept) {
      try {
        const content = await gunzip(await kept.blob());
        onProgress(file.size);
        return content;
      } catch {
        await cache?.delete(url);
      }
    }
    onProgress(0);
    const gzipped = await fetchWhole(url, again ? "reload" : "default", onProgress);
    const content = await gunzip(gzipped);
    await cache?.put(url, new Response(gzipped)).catch(() => {});
    return content;
  }
}

/**
 * @param {URL} url
 * @param {RequestCache} cache
 * @param {(bytes: number) => void} onProgress
 */
async function fetchWhole(url, cache, onProgress) {
  const stalled = new AbortController();
  const startTimer = () => setTimeout(() => stalled.abort(), STALL_MILLISECONDS);
  let [timer, bytes] = [startTimer(), 0];
  const counter = new TransformStream({
    transform(chunk, output) {
      clearTimeout(timer);
      timer = startTimer();
      bytes += chunk.length;
      onProgress(bytes);
      output.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(url, { cache, signal: stalled.signal });
    if (!response.ok) throw new Error(`${url} gives ${response.status}`);
    return await new Response(response.body?.pipeThrough(counter)).blob();
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Blob} blob */
const gunzip = (blob) =>
  new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
