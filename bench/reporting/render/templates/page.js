"use strict";
// The task grid: its filters, and the dialog that shows a task's transcripts.

const ROWS_AT_ONCE = 200;
const byId = (id) => document.getElementById(id);
const { columns, tasks } = JSON.parse(byId("data").textContent);
const viewer = byId("viewer");
const hasSeveralSuites = new Set(tasks.map((task) => task.suite)).size > 1;

const hasFailed = (cell) => cell.passed < cell.scored;
const hasPassed = (cell) => cell.passed > 0;
const OUTCOMES = {
  "": () => true,
  failed: (cells) => cells.some(hasFailed),
  split: (cells) => cells.some(hasFailed) && cells.some(hasPassed),
  hopeless: (cells) => cells.some(hasFailed) && !cells.some(hasPassed),
  passed: (cells) => cells.some(hasPassed) && !cells.some(hasFailed),
  unscored: (cells) => cells.some((cell) => cell.unscored.length),
};

let shownColumns = [];
let matching = [];
let openTask = null;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function offer(id, values) {
  const distinct = [...new Set(values)];
  byId(id).append(...distinct.map((value) => new Option(value, value)));
  byId(id).parentElement.hidden = distinct.length < (id === "model" ? 2 : 1);
}

function applyFilters() {
  const [search, outcome, cause, tag, model] = ["search", "outcome", "cause", "tag", "model"].map(
    (id) => byId(id).value,
  );
  const wanted = search.trim().toLowerCase();
  shownColumns = columns.filter((column) => !model || column.model === model);
  matching = tasks.filter((task) => {
    const cells = shownColumns.map((column) => task.cells[column.index]).filter(Boolean);
    return (
      cells.length &&
      OUTCOMES[outcome](cells) &&
      (!cause || cells.some((cell) => cell.causes.includes(cause))) &&
      (!tag || task.tags.includes(tag)) &&
      `${task.suite} ${task.id} ${task.user}`.toLowerCase().includes(wanted)
    );
  });
  const [fit, all] = [matching.length, tasks.length].map((count) => count.toLocaleString("en"));
  byId("count").textContent = `${fit} of ${all} ${tasks.length === 1 ? "task" : "tasks"}`;
  byId("grid").tHead.replaceChildren(...headerRows());
  byId("grid").tBodies[0].replaceChildren();
  showMore();
}

function headerRows() {
  const models = [...new Set(shownColumns.map((column) => column.model))].map((model) => {
    const colSpan = shownColumns.filter((column) => column.model === model).length;
    return element("th", { scope: "colgroup", colSpan }, model);
  });
  const strategies = shownColumns.map((column) =>
    element("th", { scope: "col" }, column.strategy, element("small", {}, column.remarks)),
  );
  const corner = element("th", { scope: "col", rowSpan: 2, className: "corner" }, "task");
  return [element("tr", {}, corner, ...models), element("tr", {}, ...strategies)];
}

function showMore() {
  const body = byId("grid").tBodies[0];
  const added = matching.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).map(taskRow);
  body.append(...added);
  byId("more").hidden = body.rows.length === matching.length;
  return added;
}

function taskRow(task) {
  const name = hasSeveralSuites ? `${task.suite}: ${task.id}` : task.id;
  const opener = element("button", { type: "button", onclick: () => showTranscripts(task) }, name);
  const heading = element("th", { scope: "row" }, opener, element("small", {}, task.user));
  return element("tr", {}, heading, ...shownColumns.map((column) => resultCell(task, column)));
}

function resultCell(task, column) {
  const cell = task.cells[column.index];
  if (!cell) return element("td", { className: "absent" }, "not run");
  const [className, label] = describe(cell);
  const title = [...cell.causes, ...cell.unscored].join(", ");
  // One tab stop a row is enough: the task's own button opens the same transcripts.
  const button = element("button", { type: "button", tabIndex: -1, className, title }, label);
  button.onclick = () => showTranscripts(task, column);
  return element("td", {}, button);
}

function describe({ passed, scored, causes, unscored }) {
  if (!scored) return ["unscored", unscored[0]];
  const tally = scored > 1 ? `${passed}/${scored} ` : "";
  if (passed === scored) return ["pass", `✓ ${tally}pass`];
  return passed ? ["mixed", `${tally}pass`] : ["fail", `✗ ${tally}${causes[0]}`];
}

function showTranscripts(task, column) {
  openTask = task;
  byId("transcripts").innerHTML = byId(`transcripts-${task.index}`).textContent;
  const present = columns.filter((one) => task.cells[one.index]);
  const articles = viewer.querySelectorAll("article");
  present.forEach((one, position) => (articles[position].hidden = !shownColumns.includes(one)));
  byId("previous").disabled = !neighbour(-1);
  byId("next").disabled = !neighbour(1);
  if (!viewer.open) viewer.showModal();
  if (document.activeElement.disabled) byId("close").focus();
  viewer.scrollTop = 0;
  if (column) {
    const chosen = articles[present.indexOf(column)];
    chosen.classList.add("chosen");
    if (chosen.getBoundingClientRect().top > innerHeight * 0.7) chosen.scrollIntoView();
  }
}

function neighbour(step) {
  return matching[matching.indexOf(openTask) + step];
}

columns.forEach((column, index) => (column.index = index));
tasks.forEach((task, index) => (task.index = index));
offer("cause", tasks.flatMap((task) => task.cells.flatMap((cell) => cell?.causes ?? [])).sort());
offer("tag", tasks.flatMap((task) => task.tags));
offer("model", columns.map((column) => column.model));

byId("filters").oninput = applyFilters;
byId("more").onclick = () => showMore()[0].querySelector("button").focus();
byId("previous").onclick = () => showTranscripts(neighbour(-1));
byId("next").onclick = () => showTranscripts(neighbour(1));
byId("close").onclick = () => viewer.close();
applyFilters();
