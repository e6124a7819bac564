// Choosing a game, its options and who plays it.

import { ask, link, myTables, remember } from "./api.js";
import { button, capital, fill, html, kept, option, refill } from "./dom.js";
import { botTitle, duration, language, languagePicker, listed, say } from "./words.js";

const HERE = "person here", FRIEND = "person by link";
const CLOCKS = [30, 60, 180, 600, 86400];
const spoken = (name) => capital(String(name).replaceAll("_", " "));

export async function lobby() {
  const problem = html("p", { class: "problem", role: "alert" });
  const main = html("main", { class: "lobby" }, problem);
  fill(document.body, html("header", {}, html("h1", {}, "boardcore"), languagePicker()), main);
  try {
    const { games, bots, user } = (await ask(`games?lang=${language()}`)).data;
    if (!games.length) throw new Error(say("This server has no games"));
    fill(main, new Form(games, bots, user, problem).element, earlier(await myTables(language())));
  } catch (error) {
    problem.textContent = capital(error.message);
  }
}

function earlier(all) {
  const row = ({ id, title, names, tokens, over, yourTurn }) => html("li", {},
    html("a", { href: link(id, tokens ?? []) }, title), html("span", {}, listed(names)),
    over && html("small", {}, say("Finished")), yourTurn && html("b", {}, "▶ ", say("Your turn")));
  const tables = all.filter((table) => table.names);
  return tables.length > 0 && html("section", { class: "card" }, html("h2", {}, say("Your tables")), html("ul", {}, tables.map(row)));
}

class Form {
  constructor(games, bots, user, problem) {
    Object.assign(this, { games, bots, problem });
    this.bot = bots.includes("greedy") ? "greedy" : bots[0] ?? FRIEND;
    this.seats = [{ kind: HERE, name: user ?? kept("localStorage", "name") ?? "" }];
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
    const range = ({ players }) => (players.length > 1
      ? say("{least} to {most} players", { least: players[0], most: players.at(-1) })
      : say("{n} player", "{n} players", { n: players[0] }));
    const options = Object.entries(game.options), expansions = Object.entries(game.expansions);
    this.problem.textContent = "";
    refill(this.element,
      html("h2", {}, say("Open a table")),
      group(say("Game"), "games", this.games.map((each) =>
        pill([html("b", {}, each.title), html("small", {}, range(each))], each === game, () => this.choose(each), each.name))),
      group(say("Players"), "row", game.players.map((n) => pill(String(n), n === this.count, () => this.seat(n), `${n} players`))),
      html("div", { class: "seats" }, this.seats.slice(0, this.count).map((seat, n) => this.seatRow(seat, n))),
      group(say("Options"), "options", options.map(([name, about]) => this.optionRow(name, about)), this.bots.length > 0 && this.clockRow()),
      expansions.length > 0 && group(say("Expansions"), "row", expansions.map(([name, summary]) => html("label", {},
        html("input", {
          type: "checkbox", checked: this.expansions.has(name),
          onchange: ({ target }) => this.expansions[target.checked ? "add" : "delete"](name),
        }), ` ${spoken(name)} `, html("small", {}, summary)))),
      this.problem,
      html("button", { class: "primary" }, say("Start")));
  }

  seatRow(seat, n) {
    const kinds = [[HERE, say("Person here")], [FRIEND, say("Friend, by link")], ...this.bots.map((bot) => [bot, botTitle(bot)])];
    return html("div", {},
      html("select", { "aria-label": say("Who plays seat {number}", { number: n + 1 }), onchange: ({ target }) => { seat.kind = target.value; } },
        kinds.map(([kind, label]) => option(kind, label, kind === seat.kind))),
      html("input", {
        "aria-label": say("Name of seat {number}", { number: n + 1 }), placeholder: say("Name"), maxlength: 30, value: seat.name,
        oninput: ({ target }) => { seat.name = target.value; },
      }));
  }

  optionRow(name, about) {
    const value = this.options[name], set = (given) => { this.options[name] = given; };
    const choices = about.choices.length ? about.choices : typeof about.default === "boolean" ? [false, true] : null;
    const topic = this.game.topics?.[name], plain = { true: say("Yes"), false: say("No"), null: say("Default") };
    const title = (choice, n) => plain[choice] ?? capital(this.game.values?.[name]?.[n] ?? spoken(choice));
    const words = typeof about.default === "string";
    const field = choices
      ? html("select", { onchange: ({ target }) => set(choices[target.value]) }, choices.map((choice, n) => option(n, title(choice, n), choice === value)))
      : html("input", {
        value: value === null ? "" : words ? value : JSON.stringify(value), placeholder: say("Default"),
        oninput: ({ target }) => set(target.value === "" ? about.default : words ? target.value : parsed(target.value)),
      });
    return html("label", {}, html("span", {}, capital(topic?.title ?? spoken(name))), field, html("small", {}, topic?.help));
  }

  clockRow() {
    const field = html("select", { onchange: ({ target }) => { this.clock = Number(target.value); } },
      option(0, say("No clock")), CLOCKS.map((seconds) => option(seconds, duration(seconds), seconds === this.clock)));
    return html("label", {}, html("span", {}, say("Clock")), field, html("small", {}, say("The time for each question, after which a bot answers it.")));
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
      ...(this.clock && { clock: this.clock }),
    };
    const start = this.element.lastElementChild;
    start.disabled = true;
    try {
      const { id, tokens } = (await ask(`tables?lang=${language()}`, { body })).data;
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
