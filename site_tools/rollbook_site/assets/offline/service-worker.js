// Keeps one whole edition of the book, and serves it when the network does not answer.
//
// A page names its rules by their content. So wherever a page comes from, it gets its own rules or none.

import { checksum } from "../python/checksum.js";

/**
 * The build fills this in, in a copy at the site's root. `sums` are for the files named by their content.
 * @type {{version: string, paths: string[], sums: Record<string, number>}}
 */
const SITE = { version: "", paths: [], sums: {} };

// Deno has no types for a service worker's scope.
const scope = /** @type {any} */ (self);

const ROOT = new URL(".", location.href).href;
const ASSETS = `${ROOT}assets/rollbook/`;
const FINGERPRINT = /\.[\da-f]{16}\b/g;
const EVERY_BOOK = "rollbook site ";
// Named for where this book is, so that books on one host stay apart.
const PREFIX = `${EVERY_BOOK}${ROOT} `;
const CACHE = PREFIX + SITE.version;
/** Files named by their content are kept once for the host. Each book that needs one holds a blank for it. */
const SHARED = "rollbook files";
const MANIFEST = "manifest.webmanifest";
/** Each file under its own name, which every host answers to. */
const FILES = new Set(
  SITE.paths.map((path) => plain(ROOT + path.split("/").map(encodeURIComponent).join("/"))),
);
/** What a host may leave off a page's address. */
const ENDINGS = ["", "index.html", ".html", "/index.html"];
/** To index the book keeps a core busy, so it waits while the dice start. No one has typed a search by then. */
const SEARCH_INDEX = `${ROOT}search/search_index.json`, SEARCH_WAITS_MS = 500;
const PATIENCE_MS = 3000;
const COPY_PATIENCE_MS = 120_000;
const RETRY_AFTER_MS = [500, 2000];

scope.oninstall = (/** @type {any} */ event) => event.waitUntil(copyAll().then(() => scope.skipWaiting()));
scope.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
scope.onmessage = (/** @type {any} */ event) => event.waitUntil(mend(event.source));
scope.onfetch = (/** @type {any} */ event) => {
  if (event.request.method !== "GET") return;
  const address = plain(event.request.url);
  const file = ENDINGS.map((ending) => address + ending).find((name) => FILES.has(name));
  if (isNamedByContent(address)) event.respondWith(keptOrFetched(address, event.request));
  else if (file) {
    const ready = file === SEARCH_INDEX && pause(SEARCH_WAITS_MS);
    event.respondWith(Promise.all([fetchedOrKept(file, event), ready]).then(([response]) => response));
  }
};

/** @param {string} url */
function isNamedByContent(url) {
  return url.startsWith(ASSETS) && Boolean(url.slice(ASSETS.length).match(FINGERPRINT));
}

/** Its key in `SHARED`, wherever on the host its book is. @param {string} url */
function sharedName(url) {
  return new URL(url.slice(url.lastIndexOf("/assets/rollbook/")), ROOT).href;
}

/** @param {string} name */
async function namesIn(name) {
  return (await caches.has(name) ? await (await caches.open(name)).keys() : []).map((request) => request.url);
}

/** An address with no query, and with its marks escaped in one way. @param {string} address */
function plain(address) {
  const { origin, pathname } = new URL(address);
  const escape = (/** @type {string} */ mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return origin + pathname.replace(/[^\w/%.~-]/g, escape);
}

/** @param {number} milliseconds @returns {Promise<undefined>} */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function uncopied() {
  const [own, shared] = [new Set(await namesIn(CACHE)), new Set(await namesIn(SHARED))];
  return [...FILES].filter((file) =>
    !own.has(file) || isNamedByContent(file) && !shared.has(sharedName(file))
  );
}

/** Copy the whole edition. If that fails, the last one stays, and the next try goes on from here. */
async function copyAll() {
  const waiting = (await uncopied()).values();
  const copyInTurn = async () => {
    for (const file of waiting) await copy(file);
  };
  await Promise.all(Array.from({ length: 4 }, copyInTurn));
  if ((await uncopied()).length) throw new Error("The copy was cleared while it was being made");
}

/** @type {Promise<void> | undefined} */
let mending;

/**
 * Tell a page how the copy stands, and make it again if it has been cleared, as any app on the host may do.
 * @param {{postMessage: (message: object) => void}} page
 */
async function mend(page) {
  try {
    if ((await uncopied()).length) {
      page.postMessage({ rollbook: "saving" });
      await (mending ??= copyAll().finally(() => mending = undefined));
    }
    page.postMessage({ rollbook: "saved" });
  } catch {
    page.postMessage({ rollbook: "failed" });
  }
}

/** @param {string} file @param {number} tries @returns {Promise<void>} */
async function copy(file, tries = 0) {
  try {
    const signal = AbortSignal.timeout(COPY_PATIENCE_MS);
    if (isNamedByContent(file)) return await share(file, { cache: tries ? "reload" : "default", signal });
    const response = await fetch(file, { cache: "no-cache", signal });
    // Some hosts keep files of their own back, such as CNAME.
    const isOptional = !file.startsWith(`${ROOT}assets/`) && !file.endsWith(".html");
    if (isOptional && isMissing(response)) return await keep(file, null, 404);
    if (!response.ok) throw new Error(`${file} gave status ${response.status}`);
    const body = await response.blob();
    if (await isOfThisEdition(body) === false) throw new Error(`${file} is from another edition`);
    await keep(file, body);
  } catch (error) {
    if (tries === RETRY_AFTER_MS.length) throw error;
    await pause(RETRY_AFTER_MS[tries]);
    return copy(file, tries + 1);
  }
}

/** @param {string} file @param {RequestInit} options */
async function share(file, options) {
  await keep(file, null); // First, so that no other book takes the file for one that nobody needs.
  const shared = await caches.open(SHARED);
  if (await shared.match(sharedName(file))) return;
  const body = await (await fetch(file, options)).blob();
  const sum = checksum(new Uint8Array(await body.arrayBuffer()));
  if (sum !== SITE.sums[file.slice(ROOT.length)]) throw new Error(`${file} did not come whole`);
  await shared.put(sharedName(file), new Response(body));
}

/** @param {Response} response */
function isMissing(response) {
  return [403, 404].includes(response.status);
}

/** Whether we have the rules and scripts that a page names. Undefined for any other file. @param {Blob} body */
async function isOfThisEdition(body) {
  if (!body.type.startsWith("text/html")) return undefined;
  const named = (await body.text()).match(/<meta name="?rollbook["\s][^>]*>/)?.[0].match(FINGERPRINT);
  return named?.every((mark) => SITE.paths.some((path) => path.includes(mark)));
}

/**
 * A new response, because one that was redirected cannot answer a navigation.
 * @param {string} file
 * @param {Blob | null} body
 */
async function keep(file, body, status = 200) {
  await (await caches.open(CACHE)).put(file, new Response(body, { status }));
}

/**
 * What the reader has seen is what they will find offline, even before the rest of its edition is copied.
 * @param {string} file
 * @param {Response} response
 */
async function keepPage(file, response) {
  if (!response.ok || !file.endsWith(".html")) return;
  const body = await response.clone().blob();
  if (await isOfThisEdition(body) && await caches.has(CACHE)) await keep(file, body);
}

/** Drop this book's other editions, and then each shared file that no book needs. */
async function activate() {
  const shared = await namesIn(SHARED), needed = new Set();
  const copies = (await caches.keys()).filter((name) => name.startsWith(EVERY_BOOK));
  await Promise.all(copies.map(async (name) => {
    if (name !== CACHE && (name.startsWith(PREFIX) || await hasMovedFrom(name))) await caches.delete(name);
    for (const file of await namesIn(name)) needed.add(sharedName(file));
  }));
  for (const file of shared) if (!needed.has(file)) await (await caches.open(SHARED)).delete(file);
  await scope.clients.claim();
}

/**
 * Whether a copy is of this book, at an address that the host has given up, as after a new upload to itch.io.
 * @param {string} cacheName
 */
async function hasMovedFrom(cacheName) {
  const old = cacheName.split(" ")[2] + MANIFEST;
  const [theirs, ours] = [await caches.match(old, { cacheName }), await caches.match(ROOT + MANIFEST)];
  if (!theirs?.ok || await theirs.text() !== await ours?.text()) return false;
  return fetch(old, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) }).then(
    isMissing,
    () => false,
  );
}

/** For a file named by its content, which cannot be out of date. @param {string} file @param {Request} request */
async function keptOrFetched(file, request) {
  return await caches.match(sharedName(file), { cacheName: SHARED }) ?? fetch(request);
}

/** @param {string} file @param {{request: Request, waitUntil: (work: Promise<unknown>) => void}} event */
async function fetchedOrKept(file, event) {
  const { request } = event;
  // Pages and data are checked with the host each time, so that a new edition shows at once.
  const isContent = ["document", "iframe", ""].includes(request.destination);
  const fetched = fetch(request, isContent ? { cache: "no-cache" } : undefined);
  event.waitUntil(fetched.then((response) => keepPage(file, response)).catch(() => {}));

  const response = await Promise.race([fetched.catch(() => undefined), pause(PATIENCE_MS)]);
  const address = plain(request.url);
  const hostLacksIndex = response && isMissing(response) && address.endsWith("/");
  if (response && response.status < 500 && !hostLacksIndex) return response;
  // Without its closing slash, a page's own links would lead one folder too high.
  if (file === `${address}/index.html`) return Response.redirect(`${address}/${new URL(request.url).search}`);
  return await caches.match(file, { cacheName: CACHE }) ?? fetched;
}
