// What the teacher has typed and no run has applied yet. Each cell is stored by itself in the browser,
// under the page's path, so that it outlives a reload and two tabs do not undo each other.
//
// A draft remembers the values that it `replaces`: the one in force when it was typed, and each that
// was saved since. If a later page has some other value, the sheet was edited by hand, and the sheet wins.

class Drafts {
  #prefix;
  #cells = new Map();
  /** Whether the browser refused to store one, so that closing the page would lose it. */
  areAtRisk = false;

  /** Loads the drafts of this page's `exercise`, and calls `onChange` when another tab changes one. */
  constructor(exercise, onChange) {
    this.#prefix = `gabarito ${JSON.stringify([location.pathname, exercise])} `;
    try {
      for (const key of Object.keys(localStorage)) this.#load(key);
    } catch {
      this.areAtRisk = true;
    }
    addEventListener("storage", ({ key }) => key && this.#load(key) && onChange());
  }

  get(who, field) {
    return this.#cells.get(this.#key(who, field));
  }

  all() {
    return [...this.#cells.values()];
  }

  /** Stores a `draft`, which is `{ who, field, value, replaces }`. */
  put(draft) {
    const key = this.#key(draft.who, draft.field);
    this.#cells.set(key, draft);
    this.#store(() => localStorage.setItem(key, JSON.stringify(draft)));
  }

  remove({ who, field }) {
    const key = this.#key(who, field);
    this.#cells.delete(key);
    this.#store(() => localStorage.removeItem(key));
  }

  #key(who, field) {
    return this.#prefix + JSON.stringify([who, field]);
  }

  #load(key) {
    if (!key.startsWith(this.#prefix)) return false;
    const draft = JSON.parse(localStorage.getItem(key));
    // A newer page removes a draft that is in force there. This page must still save it.
    if (draft) this.#cells.set(key, draft);
    return true;
  }

  #store(change) {
    try {
      change();
    } catch {
      this.areAtRisk = true;
    }
  }
}
