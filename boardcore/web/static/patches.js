// From one report to the next. Neither function changes what it is given, and what has not changed
// keeps its identity. api/patches.py describes a patch.

export function patched(old, patch) {
  if (!Array.isArray(patch)) {
    const fields = new Map(Object.entries(old));
    for (const [name, each] of Object.entries(patch)) {
      if (Array.isArray(each) && each[0] === "drop") fields.delete(name);
      else fields.set(name, patched(fields.get(name), each));
    }
    return Object.fromEntries(fields);
  }
  const [kind, ...pieces] = patch;
  if (kind === "set") return pieces[0];
  const items = typeof old === "string" ? [...old] : old;
  const joined = pieces.flatMap((piece) => {
    if (Array.isArray(piece)) return items.slice(...piece);
    return piece.add ?? [patched(items[piece.at], piece.patch)];
  });
  return typeof old === "string" ? joined.join("") : joined;
}

const isPlain = (value) => typeof value !== "object" || value === null;

/** A value that equals `now`, made of the parts of `old` wherever those are equal. */
export function shared(old, now) {
  if (old === now || isPlain(old) || isPlain(now) || Array.isArray(old) !== Array.isArray(now)) return now;
  if (Array.isArray(now)) {
    const own = new Set(old), byId = new Map(old.map((item) => [item?.id, item]));
    const items = now.map((item, n) => (own.has(item) ? item : shared(item?.id ? byId.get(item.id) : old[n], item)));
    return items.length === old.length && items.every((item, n) => item === old[n]) ? old : items;
  }
  const fields = Object.entries(now).map(([name, value]) => [name, shared(old[name], value)]), names = Object.keys(old);
  const same = fields.length === names.length && fields.every(([name, value]) => value === old[name]);
  return same ? old : Object.fromEntries(fields);
}
