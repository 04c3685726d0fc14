// Each action writes the address, and the page follows it: the filters, and a task's dialog.

const viewer = byId("viewer");
let shownTask = null;
let isTyping = false;

// `suite` and `version` are needed only where several rows share an id.
function findTask({ task: id, suite, version }) {
  const rows = tasks.filter((task) => task.id === id && (!suite || task.suite === suite));
  return rows[(version ?? 1) - 1];
}

function placeOf(task) {
  const rivals = tasks.filter((other) => other.id === task.id);
  const suite = rivals.some((other) => other.suite !== task.suite) ? task.suite : "";
  const position = rivals.filter((other) => other.suite === task.suite).indexOf(task);
  return { task: task.id, suite, version: position && position + 1 };
}

function go(place, options) {
  isTyping = false;
  writeAddress({ ...place, ...chosenFilters() }, options);
  followAddress();
}

function followAddress() {
  const state = readAddress();
  setFilters(state);
  const task = state.task === undefined ? undefined : findTask(state);
  byId("unknown").hidden = state.task === undefined || !!task;
  byId("unknown").textContent = `This report has no task "${state.task}".`;
  if (task && task !== shownTask) showTranscripts(task);
  shownTask = task;
  if (!task && viewer.open) viewer.close();
}

function scrollToAddress() {
  const state = readAddress();
  const isAboutTasks = ["task", ...FILTERS].some((name) => state[name]);
  byId(state.section ?? (isAboutTasks ? "tasks" : ""))?.scrollIntoView();
}

function openTask(task, column) {
  go(placeOf(task));
  const chosen = column && viewer.querySelector(`[data-column="${column.index}"]`);
  chosen?.classList.add("chosen");
  chosen?.querySelector("h3").scrollIntoView({ block: "nearest", inline: "center" });
}

function showTranscripts(task) {
  byId("transcripts").innerHTML = byId(`transcripts-${task.index}`).textContent;
  const present = columns.filter((column) => task.cells[column.index]);
  const shown = present.filter((column) => shownColumns.includes(column));
  viewer.querySelectorAll("article").forEach((article, position) => {
    article.dataset.column = present[position].index;
    if (shown.length && !shown.includes(present[position])) article.remove();
  });
  byId("previous").disabled = !neighbour(task, -1);
  byId("next").disabled = !neighbour(task, 1);
  const opens = !viewer.open;
  if (opens) viewer.showModal();
  // Not `autofocus`: Chromium logs a complaint about it when the address has a fragment.
  if (opens || document.activeElement.disabled) byId("close").focus();
  byId("transcripts").scrollTo(0, 0);
}

function neighbour(task, step) {
  return matching.includes(task) ? matching[matching.indexOf(task) + step] : undefined;
}

byId("filters").oninput = ({ target }) => {
  go({}, { replace: isTyping && target.id === "search" }); // one step back undoes a whole search
  isTyping = target.id === "search";
};
byId("previous").onclick = () => go(placeOf(neighbour(shownTask, -1)), { replace: true });
byId("next").onclick = () => go(placeOf(neighbour(shownTask, 1)), { replace: true });
byId("close").onclick = () => go({});
viewer.onclose = () => shownTask && !viewer.open && go({});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.closest("nav")) go({ section: link.hash.slice(1) });
  else {
    history.pushState(null, "", link.href);
    followAddress();
  }
  if (!viewer.open) scrollToAddress();
});
addEventListener("popstate", () => {
  isTyping = false;
  followAddress();
});

let unfolded = [];
addEventListener("beforeprint", () => {
  while (!byId("more").hidden) showMore();
  unfolded = [...document.querySelectorAll("section details:not([open])")];
  unfolded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => unfolded.forEach((details) => (details.open = false)));

followAddress();
scrollToAddress();
