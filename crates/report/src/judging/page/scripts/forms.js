// The forms that write the decisions, and the bar that saves them. A form is made only when its place
// comes into sight, since thousands of fields would make the page slow.

const sheet = new Sheet(JSON.parse(document.getElementById("decisions").dataset.sheet), refresh);
const pending = document.getElementById("pending");
const status = document.getElementById("status");
const typed = document.getElementById("typed");

/** The place of each subject's form, by the subject's cell in the column `who`. */
const places = new Map();
for (const element of document.querySelectorAll(".decision")) {
  const { who, files } = JSON.parse(element.dataset.form);
  places.set(who, { who, files, element, form: null });
}

function copyOf(template) {
  return document.getElementById(template).content.firstElementChild.cloneNode(true);
}

/** The `details` that shows or hides a place, if any does. */
function gateOf({ element }) {
  return element.closest("tbody")?.querySelector("details") ?? element.closest("details");
}

function makeForm(place) {
  if (place.form) return;
  const { who, element } = place;
  const form = (place.form = copyOf("form"));
  form.setAttribute("aria-label", element.dataset.name);
  const files = new Set([...place.files, sheet.inForce(who, "file"), sheet.value(who, "file")]);
  files.delete("");
  form.elements.file.append(...[...files].map((file) => new Option(file, file)));
  form.querySelector(".choice").hidden = files.size === 0;
  form.addEventListener("input", ({ target }) => decide(who, { [target.name]: target.value }));
  for (const button of element.querySelectorAll("button")) {
    // One answer takes the place of another.
    const answer = { score: "", file: "", [button.dataset.field]: button.value };
    button.addEventListener("click", () => decide(who, answer));
  }
  element.append(form);
  fillForm(place, sheet.changed());
}

function fillForm({ who, form, element }, changed) {
  for (const field of FIELDS) {
    const value = sheet.value(who, field);
    if (form.elements[field].value !== value) form.elements[field].value = value;
  }
  for (const button of element.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", sheet.value(who, button.dataset.field) === button.value);
  }
  let state = FIELDS.some((field) => sheet.inForce(who, field)) ? "in-force" : "";
  if (changed.has(who)) state = sheet.hasValidScore(who) ? "typed" : "invalid";
  form.elements.score.setAttribute("aria-invalid", state === "invalid");
  for (const note of form.querySelectorAll("[data-state]")) note.hidden = note.dataset.state !== state;
}

function decide(who, values) {
  for (const [field, value] of Object.entries(values)) sheet.set(who, field, value);
  refresh();
}

/** Opens a subject's form, and puts the keyboard in it. */
function goToForm(place) {
  if (place.element.closest("tbody")?.hidden) filter("");
  rememberView();
  for (let gate = gateOf(place); gate; gate = gate.parentElement.closest("details")) gate.open = true;
  makeForm(place);
  place.form.scrollIntoView({ block: "center" });
  place.form.elements.score.focus();
}

function typedRow(who) {
  const [row, place] = [copyOf("typed-row"), places.get(who)];
  const [name, leftOut, discard] = row.cells[0].children;
  name.textContent = place?.element.dataset.name ?? who;
  name.disabled = !place;
  name.addEventListener("click", () => goToForm(place));
  leftOut.hidden = Boolean(place);
  discard.addEventListener("click", () => {
    decide(who, Object.fromEntries(FIELDS.map((field) => [field, sheet.inForce(who, field)])));
    document.getElementById("decisions").focus();
  });
  FIELDS.forEach((field, at) => (row.cells[at + 1].textContent = sheet.value(who, field)));
  return row;
}

function refresh() {
  const changed = sheet.changed();
  for (const place of places.values()) if (place.form) fillForm(place, changed);
  typed.tBodies[0].replaceChildren(...[...changed].map(typedRow));
  typed.hidden = pending.hidden = changed.size === 0;
  pending.querySelector("b").textContent = changed.size;
  status.textContent = sheet.drafts.areAtRisk ? status.dataset.atRisk : "";
  document.getElementById("by-hand").hidden = true;
}

/** Gives the sheet's text to `deliver`, unless a score has to be corrected first. */
function handOver(deliver) {
  // A row that matches nobody would be an error.
  const subjects = [...sheet.changed()].filter((who) => places.has(who));
  const invalid = subjects.find((who) => !sheet.hasValidScore(who));
  if (invalid !== undefined) return goToForm(places.get(invalid));
  sheet.markSaved();
  deliver(sheet.text(subjects));
}

function save(text) {
  const link = document.createElement("a");
  // The byte order mark tells a spreadsheet that the file is in UTF-8.
  link.href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  link.download = sheet.file;
  link.click();
  status.textContent = status.dataset.saved;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = status.dataset.copied;
  } catch {
    const box = document.getElementById("text");
    box.parentElement.hidden = false;
    box.value = text;
    box.focus();
    box.select();
  }
}

for (const place of places.values()) {
  const gate = gateOf(place);
  const isDecided = FIELDS.some((field) => sheet.value(place.who, field));
  if (isDecided && gate?.matches("article .decide")) gate.open = true;
  if (!gate || gate.open) makeForm(place);
  gate?.addEventListener("toggle", () => makeForm(place));
}
pending.querySelector(".save").addEventListener("click", () => handOver(save));
pending.querySelector(".copy").addEventListener("click", () => handOver(copy));
addEventListener("beforeunload", (event) => {
  if (sheet.drafts.areAtRisk && !pending.hidden) event.preventDefault();
});
refresh();
document.documentElement.classList.add("scripted");
