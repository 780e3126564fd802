// Keeps the overview up to date. It changes only what differs, so scroll, focus and selection stay.
"use strict";

const INTERVAL_MS = 3000;
const main = document.querySelector("main");

const isSameKind = (one, other) => one.nodeName === other.nodeName && one.id === other.id;

function update(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) {
      node.data = fresh.data;
    }
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (!fresh.hasAttribute(name)) {
      node.removeAttribute(name);
    } else if (node.getAttribute(name) !== fresh.getAttribute(name)) {
      node.setAttribute(name, fresh.getAttribute(name));
    }
  }
  // What a chart holds is uPlot's.
  if (!node.hasAttribute("data-plot")) {
    updateChildren(node, fresh);
  }
}

// A node that is moved loses its focus, so none is. Only an id reaches past other elements.
function updateChildren(parent, fresh) {
  let next = parent.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    let same = next;
    while (wanted.id && same && !isSameKind(same, wanted)) {
      same = same.nextSibling;
    }
    if (!same || !isSameKind(same, wanted)) {
      parent.insertBefore(wanted, next);
      continue;
    }
    removeFrom(next, same);
    update(same, wanted);
    next = same.nextSibling;
  }
  removeFrom(next, null);
}

function removeFrom(first, end) {
  for (let node = first, following; node !== end; node = following) {
    following = node.nextSibling;
    node.remove();
  }
}

async function refresh() {
  const response = await fetch(location.pathname);
  if (!response.ok) {
    throw new Error(response.statusText);
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  updateChildren(main, page.querySelector("main"));
  document.dispatchEvent(new Event("refreshed"));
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
