// Types that the page's scripts share. They are global, as are the generated ones in server.d.ts.

/** What an element can be filled with. Lists are flattened, and false, null and "" are skipped. */
type Content = Node | string | number | false | null | undefined | readonly Content[];

/** Listeners, such as `onclick`. */
type Listeners = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?:
    | ((event: HTMLElementEventMap[Name]) => unknown)
    | false
    | null;
};

/** Attributes, listeners and CSS variables ("--name"). Those that are false or null are skipped. */
type Attributes = Listeners & { [name: string]: unknown };

/** A card, a noble or the like that a sentence of the coach names. `face` is as a Board has it. */
interface Prize<Face = any> {
  kind: string;
  name: string;
  words: string;
  face: Face;
}

/** A legal move or a chance outcome as a chooser holds it: its Parts, with its notation. */
type Choice<Parts> = Parts & { move: string; chance: number | null; beforeDraw: string | null };

/**
 * What games/NAME/game.js exports. A "spot" is the name of a place on the table, such as
 * "gem:red". The element that shows the place has that name as its `data-spot`.
 */
interface GameModule<Board = any, Parts extends { action: string } = any> {
  /** The table. */
  draw(view: Server.View<Board, Parts>, names: string[]): Content;
  /** The spots that a move touches. */
  spots(parts: Parts, view: Server.View<Board, Parts>): string[];
  /** A move or a chance outcome as pictures and words. The view need not be the move's own. */
  sketch(parts: Parts, view: Server.View<Board, Parts>, words?: string): Content;
  sketchPrize(prize: Prize, view: Server.View<Board, Parts>): Content;
  /** A small picture that stands for the game. */
  emblem(): Content;
  /** Turns clicks into one of the view's moves. */
  Chooser: new (
    widget: import("./board/board.js").BoardWidget,
    lead: Content,
  ) => import("./board/chooser.js").BaseChooser<Board, Parts>;

  /** The spots that show what a reason is about. Without it, nothing is lit. */
  causeSpots?(cause: Server.SpotView, view: Server.View<Board, Parts>): string[];
  /** Whether a chance outcome comes from the mover's own dice or bag. */
  isOwnDraw?(parts: Parts): boolean;
  /**
   * An editor that sets up a position by hand. It calls `done` with null if it is cancelled.
   * With `blank`, it begins with an empty table of the view's seats, options and set.
   */
  builder?(
    view: Server.View<Board, Parts>,
    done: (position: string | null) => Promise<void>,
    options?: { blank?: boolean },
  ): Promise<HTMLElement>;
  /** For a game that takes sets, how its cards are entered. */
  setEditor?: import("./sets/sets.d.ts").SetEditorModule;
  /** Whether the builder was left unfinished. */
  hasDraft?(): boolean;
  /** Asks what a move drew face down. Gives the draw's notation, or null if it is not known. */
  secretDraw?(parts: Parts, view: Server.View<Board, Parts>): Promise<string | null>;
}

/** What main.js gives to the mode that the address names. */
interface ModeContext {
  /** The element to fill. */
  root: HTMLElement;
  /** What follows "#mode/" in the address. */
  subject: string;
  setup: Server.Setup;
  /** Aborted when the user leaves the mode. */
  signal: AbortSignal;
}

/** A position with its players' names, as a BoardWidget or a game's state has them. */
interface NamedView {
  view: Server.View;
  names: string[];
}
