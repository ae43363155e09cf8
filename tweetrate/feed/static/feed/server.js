// Requests to this server. Each one fails with a sentence that the member can read.

const TIMEOUT_MS = 30_000;
const SIGNED_OUT = "You are signed out. Reload the page to sign in.";

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function request(path, options = {}) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(path, { cache: "no-store", signal, ...options }).catch(() => {
    throw new Error("The server cannot be reached. Try again.");
  });
  const sentToSignIn = response.redirected && new URL(response.url).searchParams.has("next");
  if (sentToSignIn || [401, 403].includes(response.status)) throw new Error(SIGNED_OUT);
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `The server answered ${response.status}. Try again.`);
}

/**
 * Sends form fields as a form and anything else as JSON. It goes on if the page is closed.
 * @param {string} path
 * @param {URLSearchParams | object} body
 * @returns {Promise<any>}
 */
export async function post(path, body) {
  const isForm = body instanceof URLSearchParams;
  const response = await request(path, {
    method: "POST",
    keepalive: true,
    body: isForm ? body : JSON.stringify(body),
    headers: {
      Accept: "application/json",
      "Content-Type": isForm ? "application/x-www-form-urlencoded" : "application/json",
      "X-CSRFToken": document.querySelector("[name=csrf-token]")?.getAttribute("content") ?? "",
    },
  });
  return response.status === 204 ? null : response.json();
}

/**
 * One part of a page as the server writes it now. Scripts build no markup of their own.
 * @param {string} address
 * @param {string} id
 */
export async function fetchPart(address, id) {
  const markup = await (await request(address)).text();
  const part = new DOMParser().parseFromString(markup, "text/html").getElementById(id);
  if (!part) throw new Error("This page is out of date. Reload it.");
  return part;
}
