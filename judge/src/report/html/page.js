// @ts-check
"use strict";

/**
 * @typedef {{title: string, alphabet: string, boards: number[], moves: number[], marks_set_cells: boolean}} Replay
 * @typedef {{input: string, output: string, answer: string, evidence: string, stderr: string, replay?: Replay}} Detail
 * @typedef {{heads: string[], maxima: string[], rows: {text: string, is_failure: boolean}[][]}} Scores
 * @typedef {{id: string, title: string, limitMs: number, remarks: string[], scores: Scores | null, cases: string[]}} Problem
 * @typedef {{problem: string, name: string, verdict: string, expected: string, isUnexpected: boolean,
 *   message: string, warnings: string, figures: string[], codes: string, ms: (number | null)[], kib: (number | null)[],
 *   explanations: Record<number, {message: string, detail: Detail | null}>}} Solution
 */

/** @type {{status: string, summary: string, notices: string[], problems: Problem[], solutions: Solution[]}} */
const result = JSON.parse(document.getElementById("result")?.textContent ?? "");
const [main, aside] = document.querySelectorAll("main, aside");

/** @type {Record<string, string>} */
const VERDICTS = { A: "AC", W: "WA", T: "TLE", M: "MLE", O: "OLE", R: "RE", C: "CE", J: "JE", S: "SKIP" };
/** Only this many columns are on the page at once, which keeps 10,000 cases quick. */
const PAGE = 50;

/**
 * Strings become text nodes, so nothing in the result can act as markup.
 * @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} action @returns {HTMLElement} */
function button(label, action) {
  const made = element("button", { type: "button" }, label);
  made.addEventListener("click", action);
  return made;
}

/** @param {number} ms @returns {string} */
const showTime = (ms) => (ms < 1000 ? `${ms} ms` : `${+(ms / 1000).toFixed(2)} s`);

/** @param {string} code @returns {"pass" | "skip" | "known" | "unexpected"} */
function kindOf(code) {
  if (code === "A") return "pass";
  if (code === "S") return "skip";
  return code in VERDICTS ? "known" : "unexpected";
}

/** @param {Solution} solution @returns {HTMLElement} */
function rowHeader(solution) {
  const mark = solution.isUnexpected ? "✗" : solution.verdict === "SKIP" ? "–" : "✓";
  const verdict = element("b", { class: solution.isUnexpected ? "bad" : "good" }, `${mark} ${solution.verdict} `);
  const name = solution.name.replace(`solutions/${solution.problem}/`, "");
  return element("th", { scope: "row", title: `${solution.name}, expected ${solution.expected}` }, verdict, name);
}

/** @param {Scores} scores @param {Solution[]} solutions @returns {HTMLElement} */
function scoreTable(scores, solutions) {
  const heads = scores.heads.map((head) => element("th", { scope: "col", class: "figure" }, head));
  const maxima = scores.maxima.map((most) => element("td", { class: "figure faint" }, most));
  const rows = solutions.map((solution, row) => element("tr", {}, rowHeader(solution),
    ...scores.rows[row].map((cell) => element("td", { class: cell.is_failure ? "figure bad" : "figure" }, cell.text))));
  const table = element("table", { class: "scores", "aria-label": "Scores of solutions by groups" },
    element("tr", {}, element("td", {}), ...heads),
    element("tr", {}, element("th", { scope: "row", class: "faint" }, "out of"), ...maxima),
    ...rows);
  return element("div", { class: "scroller" }, table);
}

/** @param {Replay} replay @returns {HTMLElement} */
function player(replay) {
  const board = element("div", { class: "board", role: "img" });
  const caption = element("p", {});
  let step = 0;
  /** @param {number} wanted @returns {void} */
  const show = (wanted) => {
    step = Math.max(0, Math.min(wanted, replay.moves.length));
    const played = replay.moves[step - 1];
    const bits = Array.from({ length: 16 }, (_, cell) => (replay.boards[step] >> cell) & 1);
    const setClass = replay.marks_set_cells ? "marked" : "set";
    board.replaceChildren(...bits.map((bit, cell) => {
      const classes = `${bit ? setClass : ""} ${cell === played ? "played" : ""}`;
      return element("div", { class: classes }, replay.alphabet[bit]);
    }));
    board.setAttribute("aria-label", bits.map((bit) => replay.alphabet[bit]).join(" "));
    const move = `move ${step} of ${replay.moves.length}: (${(played >> 2) + 1},${(played & 3) + 1})`;
    const closed = replay.marks_set_cells ? `; ${bits.filter(Boolean).length} still closed` : "";
    caption.textContent = (step ? move : "the start") + closed;
  };
  show(replay.marks_set_cells ? Infinity : 0);
  const controls = element("div", { class: "controls" },
    button("Start", () => show(0)), button("Back", () => show(step - 1)),
    button("Next", () => show(step + 1)), button("End", () => show(Infinity)));
  return element("div", {}, element("h3", {}, replay.title), board, caption, replay.moves.length ? controls : "");
}

/** @param {Problem} problem @param {Solution} solution @param {number} column @returns {void} */
function explain(problem, solution, column) {
  const code = solution.codes[column];
  const { message, detail } = solution.explanations[column] ?? { message: "", detail: null };
  const [ms, kib] = [solution.ms[column], solution.kib[column]];
  const figures = ms === null || kib === null ? "not run" : `${showTime(ms)}, ${(kib / 1024).toFixed(1)} MiB`;
  const title = `${VERDICTS[code.toUpperCase()]} on ${problem.cases[column]}`;
  aside.replaceChildren(
    element("h2", {}, kindOf(code) === "known" ? `${title}, as expected` : title),
    element("p", { class: "faint" }, solution.name, element("br", {}), figures),
    element("p", {}, message));
  if (!detail) {
    const lacks = "To keep the page small, this run's input and output are left out. Judge it again with --case.";
    aside.append(element("p", { class: "faint" }, ms === null ? "" : lacks));
    return;
  }
  if (detail.replay) aside.append(player(detail.replay));
  const evidence = detail.replay ? "" : detail.evidence;
  const sections = { input: detail.input, output: detail.output, expected: detail.answer, evidence, "standard error": detail.stderr,
    "the compiler warns": solution.warnings };
  for (const [name, text] of Object.entries(sections)) {
    if (text) aside.append(element("h3", {}, name), element("pre", { tabindex: "0" }, text));
  }
}

/** Arrow keys move within a grid, so that it is one stop for the Tab key. @param {KeyboardEvent} event @returns {void} */
function moveFocus(event) {
  /** @type {Record<string, number[]>} */
  const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const cell = /** @type {HTMLElement} */ (event.target).closest("td");
  if (!cell || !(event.key in steps)) return;
  event.preventDefault();
  const [down, right] = steps[event.key];
  const rows = [...(cell.closest("tbody")?.rows ?? [])].filter((row) => row.querySelector("button"));
  const row = rows[rows.findIndex((candidate) => candidate.contains(cell)) + down];
  const target = row?.cells[cell.cellIndex + right]?.querySelector("button");
  target?.focus();
  target?.click();
}

/** @param {Problem} problem @param {Solution} solution @param {number} column @returns {HTMLElement} */
function gridCell(problem, solution, column) {
  const code = solution.codes[column];
  if (!code) return element("td", {});
  const verdict = VERDICTS[code.toUpperCase()];
  const cell = button(code === "S" ? "·" : verdict, () => {
    document.querySelector("[aria-current]")?.removeAttribute("aria-current");
    cell.closest("table")?.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    cell.setAttribute("aria-current", "true");
    cell.tabIndex = 0;
    explain(problem, solution, column);
  });
  cell.className = `cell ${kindOf(code)}`;
  cell.tabIndex = -1;
  cell.setAttribute("aria-label", `${problem.cases[column]}: ${verdict}${kindOf(code) === "unexpected" ? ", unexpected" : ""}`);
  return element("td", {}, cell);
}

/** @param {Problem} problem @param {Solution[]} solutions @returns {HTMLElement} */
function grid(problem, solutions) {
  const table = element("table", { "aria-label": `Solutions by cases of ${problem.id}` });
  const position = element("span", { class: "faint" });
  const failuresOnly = /** @type {HTMLInputElement} */ (element("input", { type: "checkbox" }));
  const search = /** @type {HTMLInputElement} */ (element("input", { type: "search", placeholder: "Case name", "aria-label": "Case name" }));
  const all = problem.cases.map((_, column) => column);
  /** @param {number} column @param {string[]} kinds @returns {boolean} */
  const has = (column, kinds) => solutions.some(({ codes }) => column < codes.length && kinds.includes(kindOf(codes[column])));
  let page = 0;
  /** @param {number} wanted @returns {void} */
  const show = (wanted) => {
    const matching = all.filter((column) =>
      problem.cases[column].includes(search.value) && (!failuresOnly.checked || has(column, ["known", "unexpected"])));
    page = Math.max(0, Math.min(wanted, Math.ceil(matching.length / PAGE) - 1));
    const columns = matching.slice(page * PAGE, (page + 1) * PAGE);
    const names = columns.map((column) => problem.cases[column]);
    const heads = names.map((name) => element("th", { scope: "col", title: name }, element("span", {}, name)));
    const rows = solutions.map((solution) =>
      element("tr", {}, rowHeader(solution), ...columns.map((column) => gridCell(problem, solution, column))));
    table.replaceChildren(element("thead", {}, element("tr", {}, element("td", {}), ...heads)), element("tbody", {}, ...rows));
    table.querySelector("button")?.setAttribute("tabindex", "0");
    position.textContent = `${Math.min(page * PAGE + 1, matching.length)}–${page * PAGE + columns.length} of ${matching.length}`;
  };
  show(Math.floor(all.findIndex((column) => has(column, ["unexpected"])) / PAGE));
  table.addEventListener("keydown", moveFocus);
  for (const filter of [failuresOnly, search]) filter.addEventListener("input", () => show(0));
  const controls = element("div", { class: "controls" },
    button("Previous", () => show(page - 1)), button("Next", () => show(page + 1)), position, search,
    element("label", {}, failuresOnly, " only cases that something fails"));
  return element("div", {}, all.length > PAGE ? controls : "", element("div", { class: "scroller" }, table));
}

/** @param {Problem} problem @param {Solution[]} solutions @returns {HTMLElement} */
function timePlot(problem, solutions) {
  const least = 0.1;
  /** Logarithmic, with the limit at 90%. @param {number} ms @returns {number} */
  const percent = (ms) => Math.min(100, (90 * Math.log(Math.max(ms, least) / least)) / Math.log(problem.limitMs / least));
  /** @param {number} ms @param {string} kind @param {string} text @returns {HTMLElement} */
  const mark = (ms, kind, text) => element("span", { class: kind, style: `left: ${percent(ms)}%` }, text);
  const rows = solutions.map((solution) => {
    /** One mark for each place and kind, however many cases share it. @type {Map<string, HTMLElement>} */
    const marks = new Map();
    solution.ms.forEach((ms, column) => {
      const passed = solution.codes[column] === "A";
      const key = `${Math.round(percent(ms ?? 0) * 2)} ${passed}`;
      if (ms !== null && !marks.has(key)) marks.set(key, mark(ms, passed ? "good" : "bad", passed ? "●" : "✕"));
    });
    const label = `slowest ${solution.figures[1]}, limit ${showTime(problem.limitMs)}`;
    const plot = element("div", { class: "plot", role: "img", "aria-label": label }, mark(problem.limitMs, "limit", ""), ...marks.values());
    const figures = solution.figures.map((figure) => element("td", { class: "figure" }, figure));
    return element("tr", {}, rowHeader(solution), element("td", {}, plot), ...figures);
  });
  const ticks = [1, 10, 100, 1000].filter((ms) => ms * 4 < problem.limitMs).map((ms) => mark(ms, "", showTime(ms)));
  const axis = element("div", { class: "plot axis" }, ...ticks, mark(problem.limitMs, "bad", `limit\u00a0${showTime(problem.limitMs).replace(" ", "\u00a0")}`));
  const table = element("table", { "aria-label": "CPU time against the limit" }, ...rows, element("tr", {}, element("td", {}), element("td", {}, axis)));
  return element("div", { class: "scroller" }, table);
}

document.title = `judge: ${result.status}`;
main.append(
  element("h1", { class: result.status === "PASSED" ? "good" : "bad" }, result.status),
  element("p", {}, result.summary),
  result.notices.length ? element("pre", { tabindex: "0" }, result.notices.join("\n")) : "");
for (const problem of result.problems) {
  const solutions = result.solutions.filter((solution) => solution.problem === problem.id);
  main.append(
    element("h2", {}, `${problem.id} ${problem.title}`),
    element("p", { class: "faint" }, problem.remarks.join("; ")),
    problem.scores ? scoreTable(problem.scores, solutions) : "",
    grid(problem, solutions),
    timePlot(problem, solutions));
  for (const { name, message } of solutions.filter((solution) => solution.message)) {
    main.append(element("h3", {}, name), element("pre", { tabindex: "0" }, message));
  }
}
aside.append(element("p", { class: "faint" }, "Choose a cell with the mouse, or with Tab, the arrow keys and Enter."));
/** @type {HTMLElement | null} */ (main.querySelector(".unexpected") ?? main.querySelector(".known"))?.click();
