// @ts-check
"use strict";

// The address holds all that the page shows, as #TARGET?q=WORDS&grade=GRADE. Each part may be left out.

/** @typedef {{target: string, words: string, grade: string}} View */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(selector: string) => HTMLElement[]} */
const all = (selector) => Array.from(document.querySelectorAll(selector));

const wordsBox = /** @type {HTMLInputElement} */ (byId("words"));
const gradeBox = /** @type {HTMLSelectElement} */ (byId("grade"));
const items = all(".item");
const groups = all(".group");
const claimCount = all(".claim").length;

/** What each item can be found by. @type {WeakMap<HTMLElement, string>} */
const texts = new WeakMap();

/** The groups that only the filter has opened. @type {Set<HTMLDetailsElement>} */
const openedByFilter = new Set();

/** A large page shows only the first matches until it is asked for all, so that typing does not wait for them. */
const firstMatches = document.body.classList.contains("large") ? 200 : Infinity;

/** Typing on makes no further entry in the history. */
let isTyping = false;

/** @type {(hash: string) => View} */
function parse(hash) {
  const [target, ...query] = hash.slice(1).split("?");
  const filter = new URLSearchParams(query.join("?"));
  return {
    target: new URLSearchParams(`id=${target}`).get("id") ?? "", // which decodes it, and never throws
    words: filter.get("q") ?? "",
    grade: filter.get("grade") ?? "",
  };
}

/** @type {(view: View) => string} */
function addressOf(view) {
  const filter = new URLSearchParams();
  if (view.words !== "") {
    filter.set("q", view.words);
  }
  if (view.grade !== "") {
    filter.set("grade", view.grade);
  }
  return filter.size > 0 ? `#${view.target}?${filter}` : `#${view.target}`;
}

/** @type {(item: HTMLElement) => string} */
function textOf(item) {
  let text = texts.get(item);
  if (text === undefined) {
    const named = /** @type {HTMLElement | null} */ (item.closest("[data-words]"));
    text = `${item.textContent} ${named?.dataset.words ?? ""}`.toLowerCase();
    texts.set(item, text);
  }
  return text;
}

/** Writes only what changes, which spares the browser work. @type {(element: HTMLElement, hidden: boolean) => void} */
function setHidden(element, hidden) {
  if (element.hidden !== hidden) {
    element.hidden = hidden;
  }
}

/** Shows the items that pass a view's filter, in whatever group they are. @type {(view: View, most?: number) => void} */
function filter(view, most = firstMatches) {
  const words = view.words.toLowerCase().split(/\s+/).filter((word) => word !== "");
  const isFiltered = words.length > 0 || view.grade !== "";
  const matches = items.filter((item) => {
    const hasGrade = view.grade === "" || item.dataset.grade === view.grade;
    return hasGrade && words.every((word) => textOf(item).includes(word));
  });
  const shown = new Set(isFiltered ? matches.slice(0, most) : items);
  for (const item of items) {
    setHidden(item, !shown.has(item));
  }

  for (const group of groups) {
    setHidden(group, isFiltered && group.querySelector(".item:not([hidden])") === null);
  }
  for (const group of all("details.group, details.item")) {
    openForFilter(/** @type {HTMLDetailsElement} */ (group), isFiltered && !group.hidden);
  }
  document.body.classList.toggle("filtered", isFiltered);
  describe(view, matches, matches.length - shown.size);
}

/** @type {(group: HTMLDetailsElement, hasMatch: boolean) => void} */
function openForFilter(group, hasMatch) {
  if (hasMatch && !group.open) {
    group.open = true;
    openedByFilter.add(group);
  } else if (!hasMatch && openedByFilter.delete(group)) {
    group.open = false;
  }
}

/**
 * Says what is shown. A printed page has no box to show the filter in.
 * @type {(view: View, matches: HTMLElement[], heldBack: number) => void}
 */
function describe(view, matches, heldBack) {
  const claims = matches.filter((item) => item.classList.contains("claim")).length;
  const asked = [view.words.trim(), view.grade].filter((part) => part !== "").join(", ");
  byId("shown").textContent = asked === "" ? "" : `${claims} of ${claimCount} claims, for ${asked}`;
  byId("nothing").hidden = asked === "" || matches.length > 0;
  byId("more").hidden = heldBack === 0;
  byId("more").textContent = `Show ${heldBack} more`;
}

/** Opens the groups that hold an element, for good. @type {(element: HTMLElement) => void} */
function reveal(element) {
  for (let group = element.closest("details"); group; group = group.parentElement?.closest("details") ?? null) {
    group.open = true;
    openedByFilter.delete(group);
  }
}

/** Shows a view, and returns it without a filter that would hide its target. @type {(view: View) => View} */
function show(view) {
  const isOffered = Array.from(gradeBox.options).some((option) => option.value === view.grade);
  if (!isOffered) {
    gradeBox.append(new Option(view.grade)); // a link from another audit may have it
  }
  wordsBox.value = view.words;
  gradeBox.value = view.grade;
  filter(view);

  const target = document.getElementById(view.target);
  const hasFilter = view.words !== "" || view.grade !== "";
  if (hasFilter && target?.closest("[hidden], .intro")) {
    return show({ target: view.target, words: "", grade: "" });
  }
  document.querySelector(".target")?.classList.remove("target");
  if (target) {
    target.classList.add("target");
    reveal(target);
  }
  return view;
}

/** Brings a view's target, or else its first match, to just below the bar. @type {(view: View) => void} */
function jump(view) {
  measureBar();
  const target = document.getElementById(view.target);
  if (!target) {
    scrollTo(0, 0);
    return;
  }
  target.scrollIntoView();
  target.tabIndex = -1; // the keyboard goes on from here
  target.focus({ preventScroll: true });
}

/** Shows what the address says. @returns {void} */
function followAddress() {
  isTyping = false;
  const isNew = history.state === null; // otherwise the browser brings back the place that was scrolled to
  const view = show(parse(location.hash));
  history.replaceState("seen", "", location.hash === "" ? location.href : addressOf(view));
  if (isNew && location.hash !== "") {
    jump(view);
  }
}

/** @type {(event: MouseEvent) => void} */
function followLink(event) {
  const href = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href") ?? "";
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!href.startsWith("#") || opensElsewhere) {
    return;
  }
  event.preventDefault();
  const wanted = href.includes("?") ? parse(href) : { ...parse(location.hash), target: parse(href).target };

  // The entry is made first, so that the one before it keeps its place on the page.
  if (addressOf(wanted) !== location.hash) {
    history.pushState("seen", "", addressOf(wanted));
  }
  isTyping = false;
  const view = show(wanted);
  history.replaceState("seen", "", addressOf(view));
  jump(view);
}

/** @returns {void} */
function followBoxes() {
  const view = { target: "", words: wordsBox.value, grade: gradeBox.value };
  if (isTyping) {
    history.replaceState("seen", "", addressOf(view));
  } else {
    history.pushState("seen", "", addressOf(view));
  }
  isTyping = true;
  filter(view);
  document.querySelector(".target")?.classList.remove("target");
  scrollTo(0, 0);
}

/** @returns {void} */
function measureBar() {
  const height = `${byId("bar").offsetHeight}px`;
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  if (main.style.getPropertyValue("--bar") !== height) {
    main.style.setProperty("--bar", height);
  }
}

/** A closed group prints as its title alone. @returns {void} */
function openAllToPrint() {
  const closed = /** @type {HTMLDetailsElement[]} */ (all("details:not([open])"));
  closed.forEach((group) => (group.open = true));
  addEventListener("afterprint", () => closed.forEach((group) => (group.open = false)), { once: true });
}

/** @returns {void} */
function switchTheme() {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
}

/** @type {(event: KeyboardEvent) => void} */
function goToFilter(event) {
  const isPlainSlash = event.key === "/" && !event.ctrlKey && !event.metaKey;
  if (isPlainSlash && document.activeElement !== wordsBox) {
    event.preventDefault();
    wordsBox.focus();
    wordsBox.select();
  }
}

addEventListener("popstate", followAddress);
addEventListener("beforeprint", openAllToPrint);
addEventListener("resize", measureBar);
document.addEventListener("click", followLink);
document.addEventListener("keydown", goToFilter);
byId("filter").addEventListener("input", followBoxes);
byId("filter").addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", () => filter(parse(location.hash), Infinity));
byId("theme").addEventListener("click", switchTheme);

byId("filter").hidden = false;
byId("theme").hidden = false;
document.body.classList.add("scripted");
measureBar();
followAddress();
