// Helpers for both pages. Text only ever enters a page as text nodes.

export const byId = (id) => document.getElementById(id);

/** A new element. Children may be elements, strings or arrays of them; false and null are passed over. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const button = (text, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, text);

export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

/** Say briefly what has happened, to the eye and to a screen reader. */
export function announce(text) {
  const status = byId("status");
  status.textContent = text;
  clearTimeout(status.timer);
  status.timer = setTimeout(() => status.replaceChildren(), 4000);
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: content.type || "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  announce(`Saved as ${name}.`);
}

/** Put text on the clipboard, with a formatted twin for word processors if there is one. */
export function copy(text, html) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    if (html) event.clipboardData.setData("text/html", html);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  announce(document.execCommand("copy") ? "Copied." : "This browser does not allow copying. Save the file instead.");
  document.removeEventListener("copy", fill);
}

/** A cell that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers. */
export function guarded(value) {
  const text = String(value ?? "");
  return /^[-=+@\t\r]/.test(text) && !/^[-+][\d.,]+%?$/.test(text) ? `'${text}` : text;
}

export function csv(rows) {
  const line = (row) => row.map((value) => `"${guarded(value).replaceAll('"', '""')}"`).join(",");
  return `\ufeff${rows.map(line).join("\r\n")}\r\n`;
}

/** The rows of such a file, even if a spreadsheet has saved it again with semicolons or tabs. */
export function parseCsv(text) {
  const separator = text.match(/[,;\t]/)?.[0] ?? ",";
  const cells = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "g");
  const rows = [[]];
  for (const [, quoted, bare, ending] of text.matchAll(cells)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? bare).replace(/^'(?=[-=+@\t\r])/, ""));
    if (ending !== separator) rows.push([]);
  }
  return rows;
}
