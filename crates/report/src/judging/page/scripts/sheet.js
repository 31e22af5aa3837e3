// The sheet of decisions: the rows that were in force when the page was written, with the drafts laid
// over them. Every other row and column is written back as it was read.

const FIELDS = ["score", "file", "comment"];

class Sheet {
  #data;
  #rowsOf = new Map();
  drafts;

  /** `data` is what `decisions.rs` wrote. `onChange` is called when another tab changes a draft. */
  constructor(data, onChange) {
    this.#data = data;
    for (const row of data.rows) this.#rowsOf.set(row.who, [...this.#rows(row.who), row]);
    this.drafts = new Drafts(data.exercise, onChange);
    for (const draft of this.drafts.all()) {
      const inForce = this.#plain(draft.field, this.inForce(draft.who, draft.field));
      if (!this.#isChange(draft) || !draft.replaces.includes(inForce)) this.drafts.remove(draft);
    }
  }

  get file() {
    return this.#data.file;
  }

  inForce(who, field) {
    return this.#rows(who).find((row) => row[field])?.[field] ?? "";
  }

  value(who, field) {
    return this.drafts.get(who, field)?.value ?? this.inForce(who, field);
  }

  set(who, field, value) {
    const earlier = this.drafts.get(who, field)?.replaces ?? [];
    const replaces = [...new Set([...earlier, this.#plain(field, this.inForce(who, field))])];
    this.drafts.put({ who, field, value, replaces });
  }

  /** Notes that each draft has been saved as it is now, and so may come back in force. */
  markSaved() {
    for (const draft of this.drafts.all()) {
      const replaces = [...new Set([...draft.replaces, this.#plain(draft.field, draft.value)])];
      this.drafts.put({ ...draft, replaces });
    }
  }

  /** Everyone for whom a draft differs from what is in force. */
  changed() {
    return new Set(this.drafts.all().flatMap((draft) => (this.#isChange(draft) ? [draft.who] : [])));
  }

  hasValidScore(who) {
    const score = this.#plain("score", this.value(who, "score"));
    return score === "" || (/^\d+(\.\d+)?$/.test(score) && Number(score) <= Number(this.#data.maximum));
  }

  /** The sheet as CSV, with the drafts for these `subjects`. */
  text(subjects) {
    const { header, columns, exercise } = this.#data;
    const rows = new Map(this.#data.rows.map((row) => [row, header.map((_, at) => row.cells[at] ?? "")]));
    for (const who of subjects) {
      const added = { who, cells: { [columns.who]: who, [columns.exercise]: exercise } };
      rows.set(added, header.map((_, at) => added.cells[at] ?? ""));
      const own = [...this.#rows(who), added];
      // A row that names no exercise is for them all, so it gets no new value.
      const home = own.find((row) => row.cells[columns.exercise]) ?? added;
      for (const field of FIELDS.filter((field) => this.#isChange(this.drafts.get(who, field)))) {
        // Two rows that give one subject different values would be an error.
        for (const row of own) rows.get(row)[columns[field]] = "";
        rows.get(own.find((row) => row[field]) ?? home)[columns[field]] = this.#written(field, this.value(who, field));
      }
      const says = (cell, at) => cell !== "" && at !== columns.who && at !== columns.exercise;
      for (const row of own) if (!rows.get(row).some(says)) rows.delete(row);
    }
    const separator = this.#data.has_decimal_comma ? ";" : ",";
    return [header, ...rows.values()].map((cells) => `${cells.map(csvCell).join(separator)}\r\n`).join("");
  }

  #rows(who) {
    return this.#rowsOf.get(who) ?? [];
  }

  #isChange(draft) {
    const plain = (value) => this.#plain(draft.field, value);
    return draft !== undefined && plain(draft.value) !== plain(this.inForce(draft.who, draft.field));
  }

  /** One spelling for the values that mean the same, such as `7,50` and `7.5`. */
  #plain(field, value) {
    const text = value.trim();
    const isNumber = field === "score" && /^(\d+[.,]?\d*|[.,]\d+)$/.test(text);
    return isNumber ? String(Number(text.replace(",", "."))) : text;
  }

  #written(field, value) {
    const { header, columns, maximum, has_decimal_comma } = this.#data;
    let text = this.#plain(field, value);
    if (field !== "score" || text === "") return text;
    // Under such a title, a bare number would be read as a percentage.
    if (header[columns.score].includes("%")) text += `/${maximum}`;
    return has_decimal_comma ? text.replaceAll(".", ",") : text;
  }
}

/** Writes a cell so that a spreadsheet shows it and never runs it. `--decisions` takes the `'` off. */
function csvCell(text) {
  const isFormula = /^\s*[=+\-@]/.test(text) && !/^-[\d.,]*$/.test(text);
  const guarded = isFormula ? `'${text}` : text;
  return /[",;|\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}
