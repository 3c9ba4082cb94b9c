// What a game supplies so that its cards can be entered: `setEditor` in its game.js.

/** One list of cards in a set's file, such as Lydia's silver cards. */
export interface CardList<Piece = any, Board = any> {
  key: string;
  /** Such as "silver card". */
  noun: string;
  /** A sentence that is shown above the first card. */
  advice?: string;
  /** How many cards the list may have, if a box has a fixed number. */
  most?: number;
  /** A card to fill in. It may repeat values that most cards of a list share. */
  blank(board: Board, previous: Piece | undefined): Piece;
  /** The card, as the table draws it. */
  picture(piece: Piece, board: Board): Content;
  words(piece: Piece, board: Board): string;
  /** The controls that edit the piece in place. */
  fields(piece: Piece, form: CardFormContext<Piece, Board>): Content;
  /** The piece as an entry of the file. If something is missing, it throws an error to show. */
  entry(piece: Piece, board: Board): Record<string, unknown>;
}

export interface CardFormContext<Piece = any, Board = any> {
  board: Board;
  /** The card before it in its list. */
  previous: Piece | undefined;
  /** To be called after each change. */
  redraw(): void;
}

/** A part of a set that is no list of cards, such as a track or a die. It is saved as a whole. */
export interface SetPart {
  title: string;
  summary(set: Server.SetState): Content;
  /** Controls that edit a copy of the part, and a function that gives the file's new values. */
  form(set: Server.SetState): { element: HTMLElement; changes(): Record<string, unknown> };
}

export interface SetEditorModule<Board = any> {
  /** As much of a board as is needed to draw a card of the set. */
  boardOf(set: Server.SetState): Board;
  /** Those that cards refer to, and that are therefore shown first. */
  partsBefore: SetPart[];
  lists: CardList<any, Board>[];
  partsAfter: SetPart[];
}
