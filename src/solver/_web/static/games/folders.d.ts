// The server generates folders.js. It exports each folder's game.js under the name of its game.

export {};
