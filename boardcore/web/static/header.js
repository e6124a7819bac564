// The top of the table, and the tab's title: the game, where it stands, and the tools.

import { howToPlay, invite, yourSeat } from "./dialogs.js";
import { button, capital, html, keeper } from "./dom.js";
import { tipped } from "./tips.js";
import { languagePicker, say } from "./words.js";

export class Header {
  constructor(table) {
    this.table = table;
    this.title = html("h1");
    this.tools = html("nav", { "aria-label": say("Tools"), onclick: ({ target }) => target.closest("button") && this.unfold(false) });
    this.more = button(say("Menu"), () => this.unfold(), { class: "unfold", "aria-expanded": "false" });
    this.element = html("header", {},
      html("a", { href: "./", "aria-label": say("Lobby") }, html("img", { src: "icon.svg", alt: "" })), this.title,
      button(say("How to play"), () => table.report && howToPlay(table), { class: "rules" }), this.more, this.tools);
    this.keep = keeper();
  }

  /** A phone has no room for the tools, which are shown on request. */
  unfold(open) { this.more.setAttribute("aria-expanded", String(this.tools.classList.toggle("unfolded", open))); }

  draw() {
    const { table } = this, { report, menu, curtain, undoable } = table, { title, moment, phase_help: help } = report.screen;
    const watching = report.seat === null, playing = !watching && !report.over;
    document.title = menu || curtain ? `▶ ${say("Your turn")} · ${title}` : title;
    this.keep(this.title, [title, moment, help, watching], () => [
      html("span", {}, title), html("small", tipped(help), capital(moment)), watching && html("small", {}, say("Watching")),
    ]);
    // One that is greyed out can still be pressed, and then says why.
    const tool = (label, act, refusal) => button(label, act, { "data-key": label, "aria-disabled": Boolean(refusal) && "true", ...tipped(refusal) });
    this.keep(this.tools, [playing, undoable, Boolean(menu), report.passes_windows], () => [
      playing && report.passes_windows && tool(say("Stop passing for me"), () => table.reseat({ passes_windows: false })),
      playing && tool(say("Undo"), () => table.undo(), !undoable && say("You can take back only your own last move, before another person moves.")),
      playing && tool(say("Hint"), () => table.hint(), !menu && say("Hints are given on your turn.")),
      playing && tool(say("Seat"), () => yourSeat(table)),
      tool(say("Invite"), () => invite(table)),
      languagePicker(),
    ]);
  }
}
