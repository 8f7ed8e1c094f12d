// Plain JavaScript, since the command's Node process needs it too.
const CSI = "\x1b[";
const MODES = [1, 9, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2026];

/** For when what was painted is not known: it undoes all that a painter can do. */
export const RESTORE = [...MODES.map((mode) => `?${mode}l`), "=0u", ">4;0m", "0 q", "m", "?7h", "?25h", "?1049l"]
  .map((sequence) => CSI + sequence)
  .join("");
