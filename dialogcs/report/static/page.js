// Buttons that save or copy figures, tables and the methods; searching; printing. The page reads well without them.
import { announce, button, copy, counted, csv, download, element, guarded } from "../../web/static/helpers.js";
import { keepPlace } from "./place.js";

const POINTS_PER_INCH = 72;
const PNG_DOTS_PER_INCH = 600;
const ROWS_WITHOUT_SEARCH = 12;

function svgFile(svg) {
  const { width, height } = svg.viewBox.baseVal;
  const alone = svg.cloneNode(true);
  alone.setAttribute("width", `${width}pt`);
  alone.setAttribute("height", `${height}pt`);
  return new Blob([new XMLSerializer().serializeToString(alone)], { type: "image/svg+xml" });
}

async function pngFile(svg) {
  const image = element("img", { src: URL.createObjectURL(svgFile(svg)) });
  await image.decode();
  const dots = (points) => Math.round((points * PNG_DOTS_PER_INCH) / POINTS_PER_INCH);
  const canvas = element("canvas", {
    width: dots(svg.viewBox.baseVal.width),
    height: dots(svg.viewBox.baseVal.height),
  });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** A cell's text, which no spreadsheet takes for a formula. Numbers keep their signs, and intervals get brackets. */
function cellText(cell) {
  const text = cell.textContent;
  if (!cell.matches("td.n")) return guarded(text);
  return text.includes(" to ") ? `[${text.replace(" to ", ", ")}]` : text;
}

/** The same, with a number written as spreadsheets read one. */
function cellValue(cell) {
  const text = cellText(cell);
  return cell.matches("td.n") && /^[+−]?[\d.,]+%?$/.test(text) ? text.replace("−", "-").replaceAll(",", "") : text;
}

const shownRows = (table) => [...table.rows].filter((row) => !row.hidden);
const valuesOf = (table) => shownRows(table).map((row) => [...row.cells].map(cellValue));

/** Copy a table between its caption and its notes, one of which is whom its section counts. */
function copyTable(block) {
  const [table, caption] = [block.querySelector("table"), block.querySelector("h4").textContent];
  const notes = [block.querySelector(".note"), block.closest("section").querySelector(".whom")]
    .filter(Boolean)
    .map((note) => guarded(note.textContent));
  const rows = shownRows(table).map((row) => {
    const cells = [...row.cells].map((cell) => element(cell.localName, {}, cellText(cell)));
    return element("tr", {}, cells);
  });
  const formatted = [
    element("p", {}, caption),
    element("table", {}, rows),
    ...notes.map((note) => element("p", {}, note)),
  ];
  const lines = [caption, ...valuesOf(table).map((row) => row.join("\t")), ...notes];
  copy(lines.join("\n"), formatted.map((part) => part.outerHTML).join(""));
}

/** Letters without their case and accents, so that "maria" finds "María". */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** A box that hides the rows without the words that are typed into it. */
function searchBox(table, about) {
  const box = element("input", { type: "search", placeholder: "Find a row", ariaLabel: `Find a row: ${about}` });
  const rows = [...table.tBodies[0].rows];
  box.oninput = () => {
    const words = folded(box.value).split(/\s+/);
    for (const row of rows) {
      const text = folded([...row.cells].map((cell) => cell.textContent).join(" "));
      row.hidden = !words.every((word) => text.includes(word));
    }
    announce(counted(rows.filter((row) => !row.hidden).length, "row"));
  };
  return box;
}

function tools(about, actions) {
  const buttons = Object.entries(actions).map(([text, action]) =>
    button(text, action, { ariaLabel: `${text}: ${about}` }),
  );
  return element("span", { className: "tools" }, buttons);
}

for (const figure of document.querySelectorAll("figure")) {
  const [svg, name] = [figure.querySelector("svg"), figure.dataset.name];
  const actions = {
    "Save SVG": () => download(`${name}.svg`, svgFile(svg)),
    "Save PNG": async () => download(`${name}.png`, await pngFile(svg)),
  };
  figure.querySelector("figcaption").append(tools(svg.ariaLabel, actions));
}

for (const block of document.querySelectorAll(".table")) {
  const [table, heading] = [block.querySelector("table"), block.querySelector("h4")];
  const actions = {
    Copy: () => copyTable(block),
    "Save CSV": () => download(`${block.dataset.name}.csv`, csv(valuesOf(table))),
  };
  heading.after(tools(heading.textContent, actions));
  if (table.tBodies[0].rows.length > ROWS_WITHOUT_SEARCH) {
    block.classList.add("searched");
    block.querySelector(".scroll").before(searchBox(table, heading.textContent));
  }
}

function copyMethods() {
  const parts = [...document.querySelectorAll("#methods details > :not(summary)")];
  const formatted = parts.map((part) => element(part.localName, {}, part.textContent).outerHTML);
  copy(parts.map((part) => part.textContent).join("\n\n"), formatted.join(""));
}
document.querySelector("#methods > p").append(tools("the methods and their references", { Copy: copyMethods }));

keepPlace();

let openedForPrinting = [];
addEventListener("beforeprint", () => {
  openedForPrinting = [...document.querySelectorAll("details:not([open])")];
  for (const fold of openedForPrinting) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of openedForPrinting) fold.open = false;
});
