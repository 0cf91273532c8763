// A question's link. It is all in the fragment, which browsers do not send to any server.

export function linkTo({ question, context, today }) {
  const fields = new URLSearchParams({ q: question });
  for (const turn of context) fields.append("after", turn);
  if (today) fields.set("today", today);
  return `#${fields}`;
}

/** The request that a fragment holds, or null. */
export function linked(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const question = fields.get("q");
  if (!question) return null;
  return { question, context: fields.getAll("after"), today: fields.get("today") || undefined };
}
