// Choosing a game, its options and who plays it.

import { ask, link, remember, visited } from "./api.js";
import { button, capital, fill, html, kept, option, refill } from "./dom.js";

const HERE = "person here", FRIEND = "person by link";
const spoken = (name) => capital(String(name).replaceAll("_", " "));

export async function lobby() {
  const problem = html("p", { class: "problem", role: "alert" });
  const main = html("main", { class: "lobby" }, problem);
  fill(document.body, html("header", {}, html("h1", {}, "boardcore")), main);
  try {
    const { games, bots } = (await ask("games")).data;
    if (!games.length) throw new Error("this server has no games");
    fill(main, new Form(games, bots, problem).element, earlier());
  } catch (error) {
    problem.textContent = capital(error.message);
  }
}

function earlier() {
  const row = ({ id, title, names, tokens, over }) => html("li", {},
    html("a", { href: link(id, tokens ?? []) }, title),
    html("span", {}, names.join(", "), over && " (finished)"));
  const tables = visited().filter((table) => table.names);
  return tables.length > 0 && html("section", { class: "card" }, html("h2", {}, "Your tables"), html("ul", {}, tables.map(row)));
}

class Form {
  constructor(games, bots, problem) {
    Object.assign(this, { games, bots, problem });
    this.bot = bots.includes("greedy") ? "greedy" : bots[0] ?? FRIEND;
    this.seats = [{ kind: HERE, name: kept("localStorage", "name") ?? "" }];
    this.element = html("form", { class: "card", onsubmit: (event) => this.open(event) });
    this.choose(games.find((game) => game.name === kept("localStorage", "game")) ?? games[0]);
  }

  choose(game) {
    this.game = game;
    this.options = Object.fromEntries(Object.entries(game.options).map(([name, o]) => [name, o.default]));
    this.expansions = new Set();
    this.seat([this.count, 2, game.players[0]].find((count) => game.players.includes(count)));
  }

  seat(count) {
    this.count = count;
    while (this.seats.length < count) this.seats.push({ kind: this.bot, name: "" });
    this.draw();
  }

  draw() {
    const { game } = this;
    const pill = (label, on, click, key) => button(label, click, { "aria-pressed": String(on), "data-key": key });
    const group = (title, kind, ...children) => html("fieldset", {}, html("legend", {}, title), html("div", { class: kind }, children));
    const range = ({ players }) => [...new Set([players[0], players.at(-1)])].join(" to ") + (players.at(-1) > 1 ? " players" : " player");
    const options = Object.entries(game.options), expansions = Object.entries(game.expansions);
    this.problem.textContent = "";
    refill(this.element,
      html("h2", {}, "Open a table"),
      group("Game", "games", this.games.map((each) =>
        pill([html("b", {}, each.title), html("small", {}, range(each))], each === game, () => this.choose(each), each.name))),
      group("Players", "row", game.players.map((n) => pill(String(n), n === this.count, () => this.seat(n), `${n} players`))),
      html("div", { class: "seats" }, this.seats.slice(0, this.count).map((seat, n) => this.seatRow(seat, n))),
      options.length > 0 && group("Options", "options", options.map(([name, about]) => this.optionRow(name, about))),
      expansions.length > 0 && group("Expansions", "row", expansions.map(([name, summary]) => html("label", {},
        html("input", {
          type: "checkbox", checked: this.expansions.has(name),
          onchange: ({ target }) => this.expansions[target.checked ? "add" : "delete"](name),
        }), ` ${spoken(name)} `, html("small", {}, summary)))),
      this.problem,
      html("button", { class: "primary" }, "Start"));
  }

  seatRow(seat, n) {
    const kinds = [[HERE, "Person here"], [FRIEND, "Friend, by link"], ...this.bots.map((bot) => [bot, `Bot: ${bot}`])];
    return html("div", {},
      html("select", { "aria-label": `Who plays seat ${n + 1}`, onchange: ({ target }) => { seat.kind = target.value; } },
        kinds.map(([kind, label]) => option(kind, label, kind === seat.kind))),
      html("input", {
        "aria-label": `Name of seat ${n + 1}`, placeholder: "Name", maxlength: 30, value: seat.name,
        oninput: ({ target }) => { seat.name = target.value; },
      }));
  }

  optionRow(name, about) {
    const value = this.options[name], set = (given) => { this.options[name] = given; };
    const choices = about.choices.length ? about.choices : typeof about.default === "boolean" ? [false, true] : null;
    const say = (choice) => ({ true: "Yes", false: "No", null: "Default" })[choice] ?? spoken(choice);
    const words = typeof about.default === "string";
    const field = choices
      ? html("select", { onchange: ({ target }) => set(choices[target.value]) }, choices.map((choice, n) => option(n, say(choice), choice === value)))
      : html("input", {
        value: value === null ? "" : words ? value : JSON.stringify(value), placeholder: "Default",
        oninput: ({ target }) => set(target.value === "" ? about.default : words ? target.value : parsed(target.value)),
      });
    return html("label", {}, html("span", {}, spoken(name)), field);
  }

  async open(event) {
    event.preventDefault();
    const { game } = this, seats = this.seats.slice(0, this.count);
    const changed = ([name, value]) => JSON.stringify(value) !== JSON.stringify(game.options[name].default);
    const body = {
      game: game.name,
      seats: seats.map(({ kind }) => (kind === HERE || kind === FRIEND ? "person" : kind)),
      names: seats.map(({ name }) => name || null),
      options: Object.fromEntries(Object.entries(this.options).filter(changed)),
      expansions: [...this.expansions],
    };
    const start = this.element.lastElementChild;
    start.disabled = true;
    try {
      const { id, tokens } = (await ask("tables", { body })).data;
      kept("localStorage", "game", game.name);
      if (seats[0].kind === HERE) kept("localStorage", "name", seats[0].name);
      remember(id, { links: tokens, invite: seats.some(({ kind }) => kind === FRIEND) });
      location.hash = link(id, tokens.filter((_, n) => seats[n].kind === HERE));
    } catch (error) {
      this.problem.textContent = capital(error.message);
      start.disabled = false;
    }
  }
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
