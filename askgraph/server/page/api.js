// The HTTP API. Addresses are relative, so the page works behind a proxy's prefix.

import { parse } from "./exact.js";
import { askForToken, token } from "./token.js";

export const schema = () => json(send("schema"));

export const lessons = () => json(send("lessons"));

export const ask = (request, signal) => json(send("ask", request, { signal }));

export const teach = (request, signal) => json(send("teach", request, { signal }));

export const complete = (text, cursor, signal) =>
  json(send("complete", { text, cursor }, { signal, unlock: false }));

export const evidence = (plan, snapshot, offset, limit) =>
  json(send("evidence", { plan, snapshot, offset, limit, order: "source" }));

export const csv = async (request, snapshot) =>
  (await send("csv", { ...request, snapshot })).blob();

const json = async (response) => parse(await (await response).text());

async function send(path, body, { signal, unlock = true } = {}) {
  for (;;) {
    const sent = token();
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: {
        ...(body && { "Content-Type": "application/json" }),
        ...(sent && { Authorization: `Bearer ${sent}` }),
      },
      body: body && JSON.stringify(body),
      signal,
    }).catch(() => {
      throw new Error("The server cannot be reached.");
    });
    if (response.ok) return response;
    if (response.status !== 401 || !unlock) {
      const { status } = response;
      // The server has heard the request, and would turn it down again.
      const lasting = status >= 400 && status < 500 && status !== 401;
      throw Object.assign(new Error(await reason(response)), { lasting, stale: status === 409 });
    }
    if (token() === sent) await askForToken();
  }
}

async function reason(response) {
  const { detail } = (await response.json().catch(() => null)) ?? {};
  if (Array.isArray(detail)) return detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}`).join(" ");
  return typeof detail === "string"
    ? detail
    : `The server answered with status ${response.status}.`;
}
