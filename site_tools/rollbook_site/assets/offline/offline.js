// Has the book's service worker keep a copy for when there is no network, and tells the reader how that stands.

import { element, one, onEachPage } from "../page/dom.js";
import { say } from "../page/language.js";
import { ROOT } from "../page/storage.js";
import { lull, whenSettled } from "../python/python.js";
import { pageConfig } from "../python/runner.js";

const SCRIPT = `${ROOT}service-worker.js`;
const CACHES = `rollbook site ${ROOT} `;
const FIRST_RETRY_MS = 5000;

const sign = Object.assign(element("p", "rb-offline", ""), { ariaLive: "polite" });
/** The copy holds Python, so it is begun only for a reader who has already downloaded that. */
let hasRolled = false;
let failures = 0;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let retry;

// Browsers offer service workers only over HTTPS, or on the reader's own machine.
if ("serviceWorker" in navigator) {
  // A browser looks for a new edition on each full page load, but instant navigation makes none.
  onEachPage(() => lull.then(check));
  addEventListener("online", check);
  document.addEventListener("visibilitychange", () => document.hidden || check());
  navigator.serviceWorker.addEventListener("controllerchange", check);
  navigator.serviceWorker.addEventListener("message", ({ data }) => {
    if (data?.rollbook === "saving") showSaving();
    if (data?.rollbook === "saved") showSaved();
    if (data?.rollbook === "failed") failed();
  });
  navigator.serviceWorker.startMessages();
  whenSettled(() => {
    hasRolled = true;
    check();
  });
}

function check() {
  clearTimeout(retry);
  if (sign.textContent) show(sign.dataset.state ?? "", sign.textContent);
  // A browser that is set to store nothing refuses all of this.
  bringUpToDate().catch(console.warn);
}

async function bringUpToDate() {
  const config = pageConfig();
  const found = await navigator.serviceWorker.getRegistration(ROOT);
  const kept = found?.active?.scriptURL === SCRIPT ? found : undefined;
  // A preview must be rid of a built book that was once served at its address.
  if (!config || config.preview) return void await kept?.unregister();
  if (kept) {
    kept.active?.postMessage("How does the copy stand?");
    return void await kept.update().catch(() => {});
  }
  if (!hasRolled && !(await caches.keys()).some((name) => name.startsWith(CACHES))) return;
  const registration = await navigator.serviceWorker.register(SCRIPT).catch(failed);
  if (registration?.installing) follow(registration.installing);
}

/** @param {ServiceWorker} worker The first one, which is making the copy. */
function follow(worker) {
  showSaving();
  worker.onstatechange = () => {
    if (worker.state === "redundant") return failed();
    if (worker.state !== "activated") return;
    worker.onstatechange = null;
    showSaved();
    /** @type {any} */ (window).alert$?.next(sign.textContent); // Material's passing notice.
  };
}

/** @returns {undefined} */
function failed() {
  show("failed", say("The book is not yet saved for offline use. It will be when the connection allows."));
  clearTimeout(retry);
  retry = setTimeout(check, FIRST_RETRY_MS * 2 ** Math.min(failures++, 8));
}

function showSaving() {
  show("saving", say("Saving the book for offline use…"));
}

function showSaved() {
  show("saved", say("The book is saved for offline use."));
}

/** At the foot of the page. @param {string} state @param {string} text */
function show(state, text) {
  sign.dataset.state = state;
  if (sign.textContent !== text) sign.textContent = text;
  if (!sign.isConnected) {
    (one(document, ".md-copyright") ?? one(document, "footer") ?? document.body).append(sign);
  }
}
