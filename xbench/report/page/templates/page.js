"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const chosen = (id) => document.getElementById(id)?.value ?? "";

// Sorting. Empty cells come last in both directions.
const collator = new Intl.Collator("en", { numeric: true });
const asNumber = (text) => (text === "long" ? Number.MAX_VALUE : Number(text));

function compare(a, b) {
  const difference = asNumber(a) - asNumber(b);
  return Number.isNaN(difference) ? collator.compare(a, b) : difference;
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => [row.cells[heading.cellIndex].textContent, row]);
  rows.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b));
  const sorted = document.createDocumentFragment();
  body.replaceChildren();
  for (const [, row] of rows) sorted.append(row);
  body.append(sorted);
}

for (const heading of all("th")) heading.addEventListener("click", () => sortBy(heading));

// Filters. A table, or a plot, that has no device or workload ignores that filter.
function applyFilters() {
  const search = chosen("search").trim().toLowerCase();
  const [algorithm, device, workload] = ["algorithm", "device", "workload"].map(chosen);
  const fits = (wanted, actual) => !wanted || !actual || wanted === actual;
  const named = (element, name) =>
    fits(algorithm, element.dataset.algorithm) &&
    `${name} ${element.dataset.algorithm}`.toLowerCase().includes(search);

  for (const sheet of all(".sheet")) {
    const headings = all("th", sheet).map((heading) => heading.textContent);
    const [variantAt, workloadAt] = ["variant", "workload"].map((name) => headings.indexOf(name));
    const rows = all("tbody tr", sheet);
    for (const row of rows) {
      const text = (index) => row.cells[index]?.textContent ?? "";
      row.hidden = !(named(row, text(variantAt)) && fits(workload, text(workloadAt)));
    }
    sheet.hidden = !fits(device, sheet.dataset.device) || rows.every((row) => row.hidden);
  }
  for (const table of all("#tables > details")) {
    table.querySelector(".none").hidden = all(".sheet", table).some((sheet) => !sheet.hidden);
  }
  for (const figure of all("figure")) {
    figure.hidden = !(fits(device, figure.dataset.device) && fits(workload, figure.dataset.workload));
  }
  for (const gallery of all(".gallery")) {
    gallery.hidden = all("figure", gallery).every((figure) => figure.hidden);
  }
  for (const spot of all(".plot a")) {
    const name = spot.getAttribute("aria-label").split(": ")[0];
    spot.classList.toggle("chosen", Boolean(search || algorithm) && named(spot, name));
  }
}

const filters = document.getElementById("filters");
filters.hidden = false;
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
// Coming back from a provenance link, the browser restores the form but not its effect.
addEventListener("pageshow", () => setTimeout(applyFilters));

// The tip names every marker under the pointer, since markers can cover each other.
const tip = document.getElementById("tip");

function showTip(event) {
  const spots = document.elementsFromPoint(event.clientX, event.clientY)
    .filter((element) => element.matches(".plot circle"));
  tip.hidden = !spots.length;
  if (tip.hidden) return;
  const lines = spots.slice(0, 5).map((spot) => spot.parentElement.getAttribute("aria-label"));
  if (spots.length > 5) lines.push(`and ${spots.length - 5} more`);
  tip.textContent = lines.join("\n");
  tip.style.left = "0";
  const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const above = event.clientY - tip.offsetHeight - 14;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, room))}px`;
  tip.style.top = `${above > 0 ? above : event.clientY + 20}px`;
}

// A finger cannot hover: its first tap names the marker, and a second one follows the link.
let touching = false;
let tapped = null;
addEventListener("pointerdown", (event) => { touching = event.pointerType === "touch"; });
addEventListener("scroll", () => { tip.hidden = true; }, true);
for (const plot of all(".plot")) {
  plot.addEventListener("mousemove", showTip);
  plot.addEventListener("mouseleave", () => { tip.hidden = true; });
  plot.addEventListener("click", (event) => {
    const spot = event.target.closest("a");
    if (touching && spot !== tapped) {
      event.preventDefault();
      showTip(event);
    }
    tapped = spot;
  });
}
