// The rules that are in force. They are the book's, unless it offers house rules and the reader has changed one.

export const inForce = {
  /** Each changed constant's value, for every request. @type {Record<string, string> | undefined} */
  constants: undefined,
  /** The changes in the reader's words, or nothing. */
  said: "",
  /** What every shared link carries. @type {Record<string, string>} */
  link: {},
  /** Whether a widget may follow the page's link yet. @type {() => boolean} */
  admits: () => true,
};
