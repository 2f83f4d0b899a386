"use strict";
const table = document.getElementById("roll");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
// Unicode does not take a stroke for an accent, as people who type "Lukasz" do.
const plain = { ł: "l", đ: "d", ø: "o", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", ð: "d", þ: "th" };
// Accents go, and so do the apostrophes, dots and hyphens that each keyboard types differently.
const fold = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Pd}'‘’ʻʼ`·•・]/gu, "").replace(/[^ -~]/g, (c) => plain[c] ?? c);
const rows = [...body.rows].map((element) => {
  const cells = [...element.cells].map((cell) => cell.textContent.trim());
  return { element, cells, text: fold(cells.join(" ")) };
});
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

headers.forEach((header, column) => {
  header.addEventListener("click", () => {
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const compare = header.classList.contains("num") ? (a, b) => a - b : collator.compare;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    // An empty cell is no zero: it goes last either way.
    rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) =>
      a && b ? direction * compare(a, b) : !a - !b);
    body.replaceChildren();
    for (const row of rows) body.append(row.element);
  });
});

const search = document.getElementById("search");
function filter() {
  const words = fold(search.value).split(/\s+/);
  for (const row of rows) row.element.hidden = !words.every((word) => row.text.includes(word));
  document.getElementById("shown").value = rows.filter((row) => !row.element.hidden).length;
}
search.addEventListener("input", () => {
  history.replaceState({ search: search.value }, "");
  filter();
});
// Back loads the page afresh, and a browser that refills the box sends no input event.
search.value = history.state?.search ?? search.value;
filter();
