// The viewer's language, and the page's own sentences in it.

import { ask } from "./api.js";
import { html, kept, option } from "./dom.js";

let catalogue = { lang: "en", languages: { en: "English" }, plural: [], messages: {} };

export const language = () => catalogue.lang;

/** Fetch the language that was picked, or else the one that the browser prefers. */
export async function learnWords() {
  const lang = new URLSearchParams(location.search).get("lang") ?? kept("localStorage", "lang");
  try {
    catalogue = (await ask(lang ? `words?${new URLSearchParams({ lang })}` : "words")).data;
  } catch {
    // The page can still say, in English, that the server is away.
  }
  document.documentElement.lang = catalogue.lang;
}

/**
 * A sentence in the viewer's language. It takes a template, perhaps its plural, and perhaps the
 * fields, of which `n` chooses the form. Templates must be literals, since they are extracted.
 */
export function say(template, ...rest) {
  const plural = typeof rest[0] === "string" ? rest.shift() : null, fields = rest[0] ?? {}, { n } = fields;
  const count = Math.ceil(Math.abs(n)), form = plural ? catalogue.plural[count < 200 ? count : 100 + (count % 100)] : 0;
  const text = catalogue.messages[template]?.[form] || (plural && n !== 1 ? plural : template);
  return text.replace(/\{(\w+)\}/g, (whole, name) => fields[name] ?? whole);
}

export const listed = (names) => new Intl.ListFormat(catalogue.lang).format(names);

export function botTitle(bot) {
  const titles = { random: say("Random bot"), greedy: say("Greedy bot"), mcts: say("Searching bot") };
  return Object.hasOwn(titles, bot) ? titles[bot] : say("Bot: {bot}", { bot });
}

/** A number of seconds, in its largest whole unit. */
export function duration(seconds) {
  const [unit, size] = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]].find(([, each]) => seconds % each === 0) ?? ["second", 1];
  return new Intl.NumberFormat(catalogue.lang, { style: "unit", unit, unitDisplay: "long" }).format(seconds / size);
}

export function languagePicker() {
  const onchange = ({ target: { value } }) => {
    kept("localStorage", "lang", value);
    // Where nothing can be stored, the address carries the choice.
    if (location.search || kept("localStorage", "lang") !== value) location.search = new URLSearchParams({ lang: value });
    else location.reload();
  };
  return html("select", { class: "language", "aria-label": say("Language"), "data-key": "language", onchange },
    Object.entries(catalogue.languages).map(([tag, name]) => option(tag, name, tag === catalogue.lang)));
}
