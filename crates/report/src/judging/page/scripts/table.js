// The table of students: searching and sorting. The order of the names and of the figures is worked
// out when the page is written, and comes as a number in each cell's `data-key`.

const table = document.getElementById("class");
const searchBox = document.getElementById("search");
const headings = [...table.querySelectorAll("thead th")];

/** The letters that Unicode does not take apart into a plain letter and an accent. */
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", ı: "i" };

/** Splits `text` into words, in lower case and with no accents, apostrophes or other marks. */
function wordsOf(text) {
  const fold = (word) =>
    word
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]|\p{Lm}/gu, "")
      .replace(/[^a-z]/g, (letter) => PLAIN[letter] ?? letter);
  return text.split(/\s+/).map(fold).filter(Boolean);
}

const students = [...table.tBodies].map((body) => {
  const cells = [...body.rows[0].cells];
  const words = wordsOf(`${cells[0].textContent} ${body.dataset.id} ${cells[3].textContent}`);
  return {
    body,
    keys: cells.map((cell) => (cell.dataset.key ? Number(cell.dataset.key) : cell.textContent)),
    words,
    // `davila` is to find "D Ávila" too.
    joined: words.map((_, start) => words.slice(start).join("")),
    topics: wordsOf(body.dataset.topics),
  };
});

/** Whether a `student` has the `word`. The id of a bug counts only whole, since it may spell anything. */
function matches(student, word) {
  return (
    student.words.some((own) => own.includes(word)) ||
    student.joined.some((own) => own.startsWith(word)) ||
    student.topics.includes(word)
  );
}

/** What the table shows now. */
const view = { query: "", column: 0, sign: 1 };

/** Shows the students that `query` finds, and says so above them, which a printout keeps. */
function filter(query) {
  view.query = query;
  if (searchBox.value !== query) searchBox.value = query;
  const words = wordsOf(query);
  let shown = 0;
  for (const student of students) {
    student.body.hidden = !words.every((word) => matches(student, word));
    shown += !student.body.hidden;
  }
  document.getElementById("filtered").hidden = words.length === 0;
  document.getElementById("query").textContent = query.trim();
  document.getElementById("shown").textContent = shown;
}

/** Sorts by a `column`, upwards if `sign` is 1. Students who tie stay in the order of their names. */
function sort(column, sign) {
  if (column === view.column && sign === view.sign) return;
  Object.assign(view, { column, sign });
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = (a, b) => (typeof a === "number" ? a - b : a.localeCompare(b));
  students.sort((a, b) => sign * compare(a.keys[column], b.keys[column]) || a.keys[0] - b.keys[0]);
  table.append(...students.map((student) => student.body));
}
