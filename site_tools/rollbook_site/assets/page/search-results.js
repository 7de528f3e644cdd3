// Makes a search result land on its section.
//
// On a phone, Material pins the page 400 ms after search opens, and puts back the old scroll position 225 ms
// after a result is chosen. Either can come before or after the result's page. It also takes any position
// that it has noted meanwhile for the result's own, and then makes no jump. So we unpin at once, and jump.

import { onEachPage } from "./dom.js";

/** The result's address, until the next page comes. */
let awaited = "";

addEventListener("click", (event) => {
  const result = event.target instanceof Element && event.target.closest(".md-search-result a[href]");
  if (!(result instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  closeSearch();
  if (result.href.split("#")[0] !== location.href.split("#")[0]) return void (awaited = result.href);
  event.stopPropagation(); // The browser finds its own way on this page.
  if (result.hash) return;
  event.preventDefault();
  scrollTo(0, 0);
}, { capture: true });

onEachPage(() => {
  if (awaited === location.href) setTimeout(jump); // Once Material has done its own scrolling.
  awaited = "";
});

function closeSearch() {
  /** @type {HTMLElement | null} */ (document.querySelector("[data-md-toggle=search]:checked"))?.click();
  const { body } = document, top = parseInt(body.style.top);
  body.removeAttribute("data-md-scrolllock");
  body.style.top = "";
  if (top) scrollTo(0, -top);
}

/** Only a real navigation makes the section the `:target`, which is what keeps it clear of the top bar. */
function jump() {
  if (location.hash) location.replace(location.href);
  else scrollTo(0, 0);
}
