// Keeps folders of Python's in-memory file system in IndexedDB, which all tabs share.
//
// The database "solver" has an object store for each folder. A file is stored as
// [path, stamp] -> { bytes, modified }, where the stamp is a number that changes with every write.
// So the keys alone tell a tab which of its copies are out of date. Users' games are in this
// format: a change to it needs a migration.

const DATABASE = "solver";
const STORES = ["data", "cache"];

/** Another tab has written a file since this one read it. Nothing was stored. */
export class Conflict extends Error {}

/** @type {Promise<IDBDatabase> | null} */
let connection = null;

export class StoredFolder {
  #files;
  #store;
  /**
   * By path, the stored files that this tab has copies of.
   * @type {Map<string, { stamp: number, signature: string }>}
   */
  #copies = new Map();

  /** Whether Python may have changed something here since the last `save`. */
  touched = false;

  /**
   * @param {any} files Emscripten's file system
   * @param {"data" | "cache"} store
   * @param {string} root
   */
  constructor(files, store, root) {
    this.#files = files;
    this.#store = store;
    this.root = root;
    files.mkdirTree(root);
  }

  /** Takes in whatever has changed in the database. */
  load() {
    return transaction(this.#store, "readonly", async (store) => {
      const stamps = await storedStamps(store);
      for (const path of this.#copies.keys()) if (!stamps.has(path)) this.#forget(path);
      const outdated = [...stamps].filter(([path, stamp]) => stamp !== this.#stamp(path));
      const reads = outdated.map(async ([path, stamp]) => {
        const { bytes, modified } = await result(store.get([path, stamp]));
        const file = `${this.root}/${path}`;
        this.#files.mkdirTree(file.slice(0, file.lastIndexOf("/")));
        this.#files.writeFile(file, bytes);
        this.#files.utime(file, modified, modified);
        this.#copies.set(path, { stamp, signature: signature(this.#files.stat(file)) });
      });
      await Promise.all(reads);
      this.touched = false;
    });
  }

  /** Stores all of Python's changes, or else throws and stores none. Says if there were any. */
  async save() {
    this.touched = false;
    const changes = this.#changes();
    if (changes.size === 0) return false;
    const stamp = Math.random();
    await transaction(this.#store, "readwrite", async (store) => {
      const stamps = await storedStamps(store);
      for (const [path, status] of changes) {
        const old = stamps.get(path);
        if (old !== this.#stamp(path)) throw new Conflict();
        if (old !== undefined) store.delete([path, old]);
        if (!status) continue;
        const bytes = this.#files.readFile(`${this.root}/${path}`);
        store.put({ bytes, modified: status.mtime.getTime() }, [path, stamp]);
      }
    });
    for (const [path, status] of changes) {
      if (status) this.#copies.set(path, { stamp, signature: signature(status) });
      else this.#copies.delete(path);
    }
    return true;
  }

  /** Drops the changes that were not stored. The next `load` brings back the stored files. */
  discard() {
    for (const path of this.#changes().keys()) this.#forget(path);
  }

  /**
   * Deletes the oldest files until the rest fit. The next `save` stores that.
   * @param {number} bytes
   */
  trim(bytes) {
    let total = 0;
    for (const [path, { size }] of [...this.#list()].sort(([, a], [, b]) => b.mtime - a.mtime)) {
      total += size;
      if (total > bytes) this.#files.unlink(`${this.root}/${path}`);
    }
  }

  /**
   * The status of each file that differs from its stored version; null for one that was deleted.
   * @returns {Map<string, any>}
   */
  #changes() {
    const present = new Map(this.#list());
    const changes = new Map();
    for (const path of this.#copies.keys()) if (!present.has(path)) changes.set(path, null);
    for (const [path, status] of present) {
      if (signature(status) !== this.#copies.get(path)?.signature) changes.set(path, status);
    }
    return changes;
  }

  /** @returns {Generator<[path: string, status: any]>} */
  *#list(prefix = "") {
    for (const name of this.#files.readdir(`${this.root}/${prefix}`)) {
      if (name === "." || name === "..") continue;
      const status = this.#files.stat(`${this.root}/${prefix}${name}`);
      if (this.#files.isDir(status.mode)) yield* this.#list(`${prefix}${name}/`);
      else yield [prefix + name, status];
    }
  }

  /** @param {string} path */
  #stamp(path) {
    return this.#copies.get(path)?.stamp;
  }

  /** @param {string} path */
  #forget(path) {
    const file = `${this.root}/${path}`;
    if (this.#files.analyzePath(file).exists) this.#files.unlink(file);
    this.#copies.delete(path);
  }
}

/**
 * The time alone would not do, since browsers coarsen it. A file that is replaced gets a new inode.
 * @param {any} status
 */
const signature = ({ ino, size, mtime }) => `${ino} ${size} ${mtime.getTime()}`;

/** @param {IDBObjectStore} store */
const storedStamps = async (store) =>
  new Map(/** @type {[string, number][]} */ (await result(store.getAllKeys())));

/**
 * Resolves once the work is on disk. If the work throws, none of it is kept.
 * @param {string} name of the object store
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => Promise<void>} work
 */
async function transaction(name, mode, work) {
  let begun;
  try {
    connection ??= connect();
    begun = (await connection).transaction(name, mode, { durability: "strict" });
  } catch (error) {
    connection = null;
    throw error;
  }
  const ended = Promise.withResolvers();
  begun.oncomplete = ended.resolve;
  begun.onabort = () => ended.reject(begun.error);
  const working = work(begun.objectStore(name)).catch((error) => {
    if (!begun.error) begun.abort();
    throw error;
  });
  await Promise.all([working, ended.promise]);
}

async function connect() {
  const opening = indexedDB.open(DATABASE, 1);
  opening.onupgradeneeded = () => STORES.map((name) => opening.result.createObjectStore(name));
  const database = await result(opening);
  // The user has cleared the site's data, or a later version needs to migrate it.
  database.onclose = database.onversionchange = () => {
    database.close();
    connection = null;
  };
  return database;
}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
