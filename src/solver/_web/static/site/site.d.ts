// Types that the static build's scripts share. .ci/site_page.py writes the `Build`.

declare namespace Site {
  /** A gzipped file. Its address holds a hash of its content, so it never changes. */
  interface Download {
    url: string;
    size: number;
  }

  interface Build {
    version: string;
    /** What the `setup` route answers to a new visitor. */
    setup: Server.Setup;
    /** Python and the packages, by file name. */
    engine: Record<string, Download>;
    /** By path within site-packages. */
    networks: Record<string, Download>;
  }

  type ToWorker =
    | { kind: "start"; build: Build; home: string }
    | { kind: "request"; id: number; route: string; body: string }
    | { kind: "cancel"; id: number }
    | { kind: "retry" }
    | { kind: "stop saving" };

  /** What the worker has to tell the user. */
  type Status =
    | { kind: "progress"; label: string; done?: number; total?: number }
    | { kind: "idle" }
    | { kind: "started" }
    | { kind: "download failed"; what: string }
    | { kind: "crashed"; message: string }
    | { kind: "storage"; available: boolean }
    | { kind: "saved" };

  type FromWorker = Status | { kind: "line"; id: number; text: string; last: boolean };
}
