// Keyboard navigation. The pages work without it.
"use strict";

/** @type {HTMLElement | null} The name under the pointer or with the focus. */
let current = null;

/** @param {string} selector @returns {HTMLElement[]} */
const all = (selector) => [...document.querySelectorAll(selector)];

/** @returns {HTMLElement[]} The occurrences of the current name. */
const occurrences = () => (current ? all(`a[data-entity="${current.dataset.entity}"]`) : []);

/** Moves between the current name's occurrences, or else between hits, entries, chunks or definitions.
 * @param {number} by */
function step(by) {
  const stops = current ? occurrences() : all(".hit, .step, .definition");
  const at = stops.indexOf(current ?? document.activeElement);
  const next = stops.at(at < 0 && by < 0 ? -1 : (at + by) % stops.length);
  if (!next) return;
  if (next.tabIndex < 0) next.tabIndex = -1;
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "center" });
}

/** @param {string} colour */
const highlight = (colour) => occurrences().forEach((name) => name.classList.toggle(colour));

/** @type {Record<string, () => void>} */
const actions = {
  "/": () => document.getElementById("query").focus(),
  n: () => step(1),
  b: () => step(-1),
  1: () => current && location.assign(`/search?refs=${encodeURIComponent(current.textContent)}`),
  2: () => highlight("first"),
  3: () => highlight("second"),
  4: () => highlight("third"),
  5: () => all(".name").forEach((name) => name.classList.remove("first", "second", "third")),
  Escape: () => (current = null),
};

for (const kind of ["mouseover", "focusin"]) {
  document.addEventListener(kind, (event) => (current = event.target.closest("a[data-entity]") ?? current));
}
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey;
  if (isTyping || !Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
});
if (matchMedia("(max-width: 60rem)").matches) document.querySelector(".outline")?.removeAttribute("open");
