// Hides the files whose names lack one of the words in the search field.
"use strict";

document.getElementById("filter")?.addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  const rows = [...document.querySelectorAll(".files tbody tr[id]")];
  for (const row of rows) {
    const name = row.querySelector("a").textContent.toLowerCase();
    row.hidden = !words.every((word) => name.includes(word));
  }
  document.getElementById("no-match").hidden = !rows.length || rows.some((row) => !row.hidden);
});
