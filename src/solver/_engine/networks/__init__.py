"""Network files, and the trained ones that ship. A shipped file is named GAME-SEATS-....npz."""
