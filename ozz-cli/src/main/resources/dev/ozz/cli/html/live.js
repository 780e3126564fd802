// Keeps the overview up to date. Every page is complete without it.
"use strict";

const INTERVAL_MS = 3000;
const main = document.querySelector("main");

async function refresh() {
  const response = await fetch(location.pathname);
  if (!response.ok) {
    throw new Error(response.statusText);
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("main");
  // New nodes would take away the text that someone is copying.
  if (getSelection().isCollapsed && !fresh.isEqualNode(main)) {
    main.replaceChildren(...fresh.childNodes);
  }
}

async function poll() {
  if (!document.hidden) {
    const connected = await refresh().then(() => true, () => false);
    document.getElementById("offline").hidden = connected;
  }
  setTimeout(poll, INTERVAL_MS);
}

if (main.querySelector("[data-live]")) {
  setTimeout(poll, INTERVAL_MS);
}
