// Filtering and sorting. The view is kept in the address, as in ?variant=omaha&t3=-2, which also
// sorts the third table by its second column, in reverse. Text from the report or from the address
// is only ever compared or set as text, and never parsed as markup or as a selector.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const form = document.querySelector("form");
const selects = all("select", form);
const view = new URLSearchParams(location.search);
const ROWS = "tbody tr, figure li";

const choicesOf = (element, filter) => element.dataset[filter]?.split("\t");
const fits = (element) =>
  selects.every(({ name, value }) => !value || (choicesOf(element, name)?.includes(value) ?? true));

function remember(key, value) {
  if (value) view.set(key, value);
  else view.delete(key);
  const address = new URL(location.href);
  address.search = view;
  history.replaceState(null, "", address);
}

function filterColumns(table) {
  const head = [...table.rows[0].cells];
  const shown = head.map(fits);
  for (const row of table.rows) shown.forEach((isShown, n) => (row.cells[n].hidden = !isShown));
  const filtered = head.filter((cell) => selects.some(({ name }) => choicesOf(cell, name)));
  table.hidden ||= filtered.length > 0 && filtered.every((cell) => cell.hidden);
}

function filter() {
  for (const row of all(ROWS)) row.hidden = !fits(row);
  // Inner parts come first, since a part is hidden once all that it holds is hidden.
  for (const part of all("main :is(section, details, table, figure)").reverse()) {
    const isRows = part.matches("table, figure");
    const held = all(isRows ? ROWS : ":scope > :is(section, details, table, figure)", part);
    part.hidden = !fits(part) || (held.length > 0 && held.every((each) => each.hidden));
    if (part.matches("table")) filterColumns(part);
  }
  for (const link of all("nav a")) link.hidden = targetOf(link).hidden;

  // A reader who has chosen wants to see what fits, so the folds around it open.
  const isChosen = selects.some(({ value }) => value);
  for (const fold of all("details.folded")) fold.open = isChosen;
  const hasResults = all("main section:not(:last-child)").some((each) => !each.closest("[hidden]"));
  form.querySelector("p").textContent = isChosen && !hasResults ? "Nothing fits these filters." : "";
}

// `column` counts from 1, and is negative for the reverse order. An empty cell always comes last.
function sort(table, column) {
  const index = Math.abs(column) - 1;
  const head = table.rows[0].cells;
  const rows = [...table.tBodies[0].rows];
  const isNumeric = rows.some((row) => row.cells[index].dataset.order);
  const keyOf = ({ cells }) => (isNumeric ? cells[index].dataset.order : cells[index].textContent);
  const compare = isNumeric ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
  const known = rows.filter(keyOf).sort((a, b) => Math.sign(column) * compare(keyOf(a), keyOf(b)));
  table.tBodies[0].append(...known, ...rows.filter((row) => !keyOf(row)));
  for (const cell of head) cell.removeAttribute("aria-sort");
  head[index].setAttribute("aria-sort", column > 0 ? "ascending" : "descending");
}

function makeSortable(table) {
  const head = [...table.rows[0].cells];
  head.forEach((cell, index) => {
    const button = document.createElement("button");
    button.append(cell.firstChild ?? "");
    cell.prepend(button);
    button.addEventListener("click", () => {
      const column = cell.getAttribute("aria-sort") === "ascending" ? -index - 1 : index + 1;
      sort(table, column);
      remember(table.id, String(column));
    });
  });
  table.classList.add("sortable");
  const column = Number(view.get(table.id));
  if (head[Math.abs(column) - 1]) sort(table, column);
}

function targetOf({ hash }) {
  return all("[id]").find(({ id }) => `#${encodeURI(id)}` === hash);
}

function reveal(target) {
  for (let part = target; part; part = part.parentElement) part.open = true;
  target?.scrollIntoView();
}

for (const select of selects) {
  const marked = all(`main [data-${select.name}]`);
  const choices = new Set(marked.flatMap((each) => choicesOf(each, select.name)).filter(Boolean));
  select.append(...[...choices].map((choice) => new Option(choice, choice)));
  select.value = choices.has(view.get(select.name)) ? view.get(select.name) : "";
  select.addEventListener("change", () => {
    remember(select.name, select.value);
    filter();
  });
}
form.addEventListener("reset", () => {
  for (const select of selects) remember(select.name, (select.value = ""));
  filter();
});
form.hidden = false;
filter();
all("table").filter((table) => table.tBodies[0].rows.length > 2).forEach(makeSortable);

reveal(targetOf(location));
for (const link of all("a")) link.addEventListener("click", () => reveal(targetOf(link)));

// Paper has no folds.
let closed = [];
addEventListener("beforeprint", () => {
  closed = all("details:not([open])");
  for (const fold of closed) fold.open = true;
});
addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)));
