// The address says what to show: the lobby, or #table=ID&seats=TOKEN,TOKEN. Browsers send no part
// of a fragment to any server, so a token stays out of logs.

import { lobby } from "./lobby.js";
import { Table } from "./table.js";
import { offerTips } from "./tips.js";
import { learnWords } from "./words.js";

const address = new URLSearchParams(location.hash.slice(1));
addEventListener("hashchange", () => location.reload());
await learnWords();
offerTips();
if (address.has("table")) {
  new Table(address.get("table"), (address.get("seats") ?? "").split(",").filter(Boolean)).open();
} else {
  lobby();
}
