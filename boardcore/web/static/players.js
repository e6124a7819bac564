// A summary of each player: whose turn it is, and a rival's counters and board in small.

import { arrange, html, keeper, small } from "./dom.js";
import { token } from "./picture.js";
import { botTitle, say } from "./words.js";

const MOST_FACTS = 12;

export class Players {
  constructor(table) {
    this.table = table;
    this.element = html("ol", { class: "players", "aria-label": say("Players") });
    this.rows = [];
  }

  draw() {
    const { report, curtain } = this.table, { screen } = report;
    const rows = report.seats.map((holder, seat) => {
      const own = seat === report.seat, acting = report.to_act.includes(seat);
      const panels = own || curtain ? [] : screen.picture.filter((part) => part.seat === seat);
      const total = curtain || report.over ? null : screen.seats[seat]?.total;
      this.rows[seat] ??= { element: html("li"), keep: keeper() };
      const { element, keep } = this.rows[seat];
      element.classList.toggle("acting", acting);
      keep(element, [holder, own, acting, total, ...panels], () => this.row(seat, { ...holder, own, acting, total, panels }));
      return element;
    });
    arrange(this.element, rows);
    this.opened();
  }

  row(seat, { name, bot, left, own, acting, total, panels }) {
    const parts = panels.flatMap((panel) => panel.parts ?? []), board = firstBoard(parts);
    const role = own ? say("you") : left ? say("has left") : bot && botTitle(bot);
    // The heading of a panel within, such as a hand's, says how much it holds.
    const facts = parts.filter(({ kind, text }) => kind === "counter" || (kind === "panel" && /\d/.test(text))).slice(0, MOST_FACTS);
    return html("button", { type: "button", class: "player", "data-seat": seat, "data-key": `seat ${seat}`, onclick: () => this.table.lookAt(seat) },
      html("span", { class: "who" }, token(seat), html("b", {}, name),
        acting ? html("em", {}, bot ? say("thinking") : say("to play")) : html("small", {}, role),
        total != null && html("span", { class: "points", "data-total": total }, html("span", {}, say("{n} point", "{n} points", { n: total })))),
      facts.length > 0 && html("span", { class: "facts" }, facts.map(fact)),
      board && small(board, { class: "thumbnail", "aria-hidden": "true" }));
  }

  /** Tell which rival's area is laid over the table. */
  opened() {
    const { picture } = this.table;
    for (const each of this.element.querySelectorAll(".player")) {
      const seat = Number(each.dataset.seat);
      if (picture.isTucked(seat)) each.setAttribute("aria-expanded", String(picture.peeked === seat));
      else each.removeAttribute("aria-expanded");
    }
  }
}

function firstBoard(parts) {
  return parts.find(({ kind }) => kind === "board") ?? parts.map((part) => firstBoard(part.parts ?? [])).find(Boolean);
}

function fact({ text, value, icon }) {
  if (!icon) return html("span", { class: "fact" }, text);
  return html("span", { class: "fact", role: "img", "aria-label": text, "data-tip": text },
    small({ svg: icon, size: [24, 24] }), value);
}
