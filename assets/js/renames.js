// When a group or a session gets a new name, so does whatever in the study named it.

// Old names to new, of the items that have kept their place and only changed their name.
function renamed(before, after) {
  const isIn = (list, name) => list.some((one) => one.name === name);
  const pairs = before.length === after.length ? before.map(({ name }, i) => [name, after[i].name]) : [];
  return new Map(pairs.filter(([old, now]) => old !== now && !isIn(after, old) && !isIn(before, now)));
}

/** @param {Doc} before @param {Doc} after */
function renamesBetween(before, after) {
  const groups = renamed(before.groups, after.groups);
  const inGroups = new Map();
  for (const { name, sessions } of before.groups) {
    const now = after.groups.find((one) => one.name === name)?.sessions ?? sessions;
    const found = now === sessions ? null : renamed(sessions, now);
    if (found?.size) inGroups.set(name, found);
  }
  // A name that some group still has goes on meaning that.
  const isGone = ([old]) => !after.groups.some(({ sessions }) => sessions.some(({ name }) => name === old));
  const sessions = new Map([...inGroups.values()].flatMap((found) => [...found]).filter(isGone));
  const session = (name, group) => inGroups.get(group)?.get(name) ?? sessions.get(name) ?? name;
  return { groups, sessions, session, any: groups.size + inGroups.size > 0 };
}

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

// The forms and the typed entries of `study`, whose document was `before`.
export function followRenames(before, { doc, forms, entries }, optionKinds) {
  const { groups, session, any } = renamesBetween(before, doc);
  if (!any) return {};
  const group = (name) => groups.get(name) ?? name;
  const form = (values, tool) => {
    const own = "group" in (optionKinds[tool] ?? {}) ? (values.group ?? before.groups[0].name) : null;
    const follow = {
      group,
      session: (name) => session(name, own),
      gaps: (text) => text.replace(/[^;=\s][^;=]*?(?=\s*=)/g, (name) => session(name, own)),
      quantity: (text) => text.replace(/(?<=:).*/, (name) => session(name, own)),
    };
    return mapValues(values, (value, name) => follow[optionKinds[tool]?.[name]]?.(value) ?? value);
  };
  const place = (where) => ({ ...where, group: group(where.group), session: session(where.session, where.group) });
  return { forms: mapValues(forms, form), entries: entries.map((one) => (one.where ? { ...one, where: place(one.where) } : one)) };
}

/** The data, with its labels still meaning what they did. @param {DataSource} data */
export function dataAfterRenames(before, after, data) {
  const renames = renamesBetween(before, after);
  const keys = data ? ["groups", "sessions"].filter((key) => renames[key].size) : [];
  const follow = (key) => ({ ...Object.fromEntries(renames[key]), ...mapValues(data.mapping[key] ?? {}, (name) => renames[key].get(name) ?? name) });
  return keys.length ? { ...data, mapping: { ...data.mapping, ...Object.fromEntries(keys.map((key) => [key, follow(key)])) } } : data;
}
