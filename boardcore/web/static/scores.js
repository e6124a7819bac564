// The viewer's running score, and the score sheet at the end.

import { button, capital, html } from "./dom.js";
import { still } from "./motion.js";
import { tipped } from "./tips.js";
import { say } from "./words.js";

/** A line is counted in this many milliseconds, unless the whole sheet would take too long. */
const LINE = 700, WHOLE = 6000;

const rounded = (points) => String(Math.round(points * 100) / 100);
const figure = (points) => html("span", { class: "figure" }, points == null ? "?" : rounded(points));

export function standing({ total, lines = [] }) {
  const secret = (points) => points == null && say("It depends on something that you cannot see.");
  const line = ({ title, help, points, goals = [] }) => [
    html("li", tipped(help, secret(points)), html("span", {}, capital(title)), figure(points)),
    goals.map(goal),
  ];
  return [
    html("summary", { "data-key": "standing" }, html("span", {}, say("If the game ended now")), figure(total)),
    html("ul", {}, lines.map(line)),
  ];
}

function goal({ title, help, have = 0, need = 0, points }) {
  return html("li", { class: "goal", ...tipped(title, help) }, html("span", {}, capital(title)),
    need > 0 && [html("progress", { max: need, value: Math.min(have, need), class: have > need && !points && "overshot", "aria-hidden": "true" }), html("small", {}, `${have}/${need}`)],
    points != null && figure(points));
}

/** It uncovers a line at a time, with the totals so far, and then tells who has won. */
export class ScoreSheet {
  /** `done` is called once the count is over. */
  constructor(table, done) {
    const { screen } = table.report, [names, ...rows] = screen.scores;
    const row = ([title, ...cells]) => html("tr", {}, html("th", { scope: "row" }, capital(title)), cells.map((cell) => html("td", {}, cell)));
    Object.assign(this, { done, lines: rows.slice(0, -1), totals: rows.at(-1).slice(1), counted: 0, counting: true });
    this.rows = this.lines.map(row);
    this.foot = row(rows.at(-1));
    this.verdict = html("h2", {}, say("Score sheet"));
    this.winners = screen.prompt;
    this.element = html("section", { class: "card scores counting", onclick: () => this.finish() }, this.verdict,
      html("div", { class: "chart" }, html("table", {},
        html("thead", {}, html("tr", {}, html("td"), names.slice(1).map((name) => html("th", { scope: "col" }, name)))),
        html("tbody", {}, this.rows), html("tfoot", {}, this.foot))),
      html("p", { class: "row" },
        button(say("Download the replay"), () => table.download("replay", "html")),
        button(say("Download the save"), () => table.download("save", "json")),
        html("a", { href: "./" }, say("Open another table"))));
    if (still.matches || this.lines.length < 2) {
      this.settle();
      return;
    }
    this.count();
    this.timer = setInterval(() => {
      this.counted += 1;
      if (this.counted > this.lines.length) this.finish();
      else this.count();
    }, Math.min(LINE, WHOLE / this.lines.length));
  }

  count() {
    const lines = this.lines.slice(0, this.counted);
    this.rows.forEach((row, n) => row.classList.toggle("waiting", n >= this.counted));
    this.total(this.totals.map((_, column) => rounded(lines.reduce((sum, line) => sum + (Number(line[column + 1]) || 0), 0))));
  }

  total(texts) { this.foot.querySelectorAll("td").forEach((cell, column) => { cell.textContent = texts[column]; }); }

  settle() {
    clearInterval(this.timer);
    this.counting = false;
    for (const row of this.rows) row.classList.remove("waiting");
    this.total(this.totals);
    this.verdict.textContent = this.winners;
    this.element.classList.remove("counting");
  }

  finish() {
    if (!this.counting) return;
    this.settle();
    this.done();
  }
}
