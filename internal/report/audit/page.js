// @ts-check
"use strict";

/** @type {(id: string) => HTMLInputElement} */
const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {HTMLElement[]} */
const claims = Array.from(document.querySelectorAll("#claims .claim"));

/** @returns {void} */
function filter() {
  const words = control("words").value.toLowerCase().split(/\s+/);
  const grade = control("grade").value;
  for (const claim of claims) {
    const text = (claim.textContent ?? "").toLowerCase();
    claim.hidden = (grade !== "" && claim.dataset.grade !== grade) || !words.every((word) => text.includes(word));
  }
  for (const surface of document.querySelectorAll("details.surface")) {
    surface.toggleAttribute("hidden", surface.querySelector(".claim:not([hidden])") === null);
  }
  control("shown").value = `${claims.filter((claim) => !claim.hidden).length} of ${claims.length} claims`;
}

for (const grade of new Set(claims.map((claim) => claim.dataset.grade ?? ""))) {
  control("grade").append(new Option(grade));
}
control("filter").addEventListener("input", filter);
control("filter").addEventListener("submit", (event) => event.preventDefault());
control("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && document.activeElement !== control("words")) {
    event.preventDefault();
    control("words").focus();
  }
});
control("filter").hidden = control("theme").hidden = false;
filter();
