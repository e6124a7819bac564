// The table's dialogs: how to play, invitations, and the viewer's own seat.

import { ask, link, visited } from "./api.js";
import { button, capital, chart, html, kept, option } from "./dom.js";
import { Picture } from "./picture.js";
import { botTitle, duration, say } from "./words.js";

function dialog(title, ...children) {
  const box = html("dialog", { "aria-label": title, onclose: () => box.remove() },
    html("div", { class: "heading" }, html("h2", {}, title), button(say("Close"), () => box.close())), children);
  document.body.append(box);
  box.showModal();
  return box;
}

export function howToPlay({ report }) {
  const { screen, clock } = report, { aim, how = [], phases, scoring, options } = screen.guide ?? {};
  const section = (title, ...children) => html("section", {}, html("h3", {}, title), children);
  const topic = ({ title, help, value }) => html("div", { "aria-current": Boolean(help) && help === screen.phase_help && "step" },
    html("dt", {}, capital(title)), html("dd", {}, value && html("b", {}, `${capital(value)} `), help));
  const topics = (title, some = []) => some.length > 0 && section(title, html("dl", {}, some.map(topic)));
  const key = new Picture(() => {});
  key.draw(screen.picture.filter((part) => part.reference).map((part) => ({ ...part, reference: false })), "", null, report);
  dialog(say("How to play"),
    aim && html("p", { class: "aim-of-game" }, aim), how.map((paragraph) => html("p", {}, paragraph)),
    topics(say("Scoring"), scoring), topics(say("The order of play"), phases),
    key.panels.length > 0 && key.element, topics(say("Options at this table"), options),
    clock && html("p", {}, say("You have {time} for each question. After that, a bot answers it for you.", { time: duration(clock) })),
    section(say("Keys"), keys())).classList.add("guide");
}

function keys() {
  const pressed = (...names) => names.map((name) => html("kbd", {}, name));
  return chart([
    [pressed("Tab", "Enter"), say("Go to a button or a lit part, and press it")],
    [pressed("←", "↑", "→", "↓"), say("Move over a board, or through the log")],
    [pressed("R"), say("Rotate. So does a right click")],
    [pressed("F"), say("Flip")],
    [pressed("N"), say("Jump to the next legal spot")],
    [pressed("Enter"), say("Play the spot under the cursor")],
    [pressed("Esc"), say("Back out of a half-made move")],
    [pressed("A"), say("Raise or lower your hand")],
    [pressed("U"), say("Undo")],
    [pressed("H"), say("Hint")],
    [pressed("?"), say("How to play")],
  ]);
}

export function invite({ id, report, connection }) {
  const known = visited().find((table) => table.id === id)?.links ?? [];
  const row = (name, tokens) => {
    // Without the query, since whoever follows the link has a language of their own.
    const value = new URL(location.pathname + link(id, tokens), location.origin).href;
    const field = html("input", { readonly: true, value, "aria-label": say("Link for {name}", { name }), onfocus: () => field.select() });
    const copy = button(say("Copy"), async () => {
      field.select();
      // Over plain HTTP there is no clipboard object.
      await (navigator.clipboard?.writeText(value) ?? document.execCommand("copy"));
      copy.textContent = say("Copied");
    });
    return html("div", { class: "link" }, html("b", {}, name), field, copy);
  };
  const seatRow = ({ name, left }, seat) => {
    const token = known[seat] ?? connection.tokenOf(seat);
    return token && !left && row(name, [token]);
  };
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  dialog(say("Invite"), html("p", {}, say("Whoever opens a seat's link holds that seat.")),
    report.seats.map(seatRow), row(say("Spectators"), []),
    local && html("p", {}, html("small", {},
      say("These links work on this machine only. For friends elsewhere, serve with {flag}, and open this page by the machine's own address.", { flag: "--host 0.0.0.0" }))));
}

export function yourSeat(table) {
  table.attempt(async () => {
    const { bots } = (await ask("games")).data, { report } = table, { name, bot } = report.seats[report.seat];
    const named = html("input", { value: name, maxlength: 30 });
    const player = html("select", {}, option("", say("Me"), !bot),
      [...new Set([...bots, bot])].filter(Boolean).map((each) => option(each, botTitle(each), each === bot)));
    const auto = html("input", { type: "checkbox", checked: report.auto });
    const passes = html("input", { type: "checkbox", checked: report.passes_windows });
    const onsubmit = () => {
      kept("localStorage", "auto", auto.checked);
      const renamed = named.value === name ? {} : { name: named.value };
      table.reseat({ ...renamed, bot: player.value || null, auto: auto.checked, passes_windows: passes.checked }, report.seat);
    };
    const labelled = (text, field) => html("label", {}, html("span", {}, text), field);
    const box = dialog(say("Your seat"), html("form", { method: "dialog", onsubmit },
      html("div", { class: "options" }, labelled(say("Name"), named), labelled(say("Played by"), player)),
      html("label", {}, auto, say("Answer for me when I have nothing to decide")),
      report.has_windows && html("label", {}, passes, say("Pass for me whenever I may act between turns, even at the last chance")),
      html("p", { class: "heading" }, html("button", { class: "primary" }, say("Apply")),
        report.stand_in && button(say("Leave the table"), () => { box.close(); leave(table); }))));
  });
}

function leave(table) {
  const { seat, stand_in: bot } = table.report;
  const choice = (label, act, attributes) => button(label, () => { box.close(); act(); }, attributes);
  const box = dialog(say("Leave the table"),
    html("p", {}, say("A bot takes your seat, and the others play on. If you leave for good, your link stops working.")),
    html("p", { class: "row" },
      choice(say("Leave for a while"), () => table.reseat({ bot }, seat), { class: "primary" }),
      choice(say("Leave for good"), () => table.leave(seat))));
}
