// Every request that the extension makes goes through here.

// The browser ends a worker that waits 30 s for an answer.
const TIMEOUT_MS = 20_000;

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} [status] 0 when nothing answered.
   * @param {number} [retryAfterMs]
   */
  constructor(message, status = 0, retryAfterMs = 0) {
    super(message);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}

/** @param {Access} access */
export function strangeAnswer({ server }) {
  const message = `${server} did not answer as TweetRate does. Does this network want a sign-in?`;
  return new ApiError(message, 200);
}

/**
 * @param {Access} access
 * @param {string} method
 * @param {string} path Below /api/v1/.
 * @param {object} [body]
 * @returns {Promise<any>} The answer's JSON.
 */
export async function call(access, method, path, body) {
  const response = await fetch(`${access.server}/api/v1/${path}`, {
    method,
    headers: {
      Accept: "application/json",
      Authorization: `Bearer ${access.token}`,
      "Content-Type": "application/json",
      "X-TweetRate-Version": chrome.runtime.getManifest().version,
    },
    body: JSON.stringify(body),
    cache: "no-store",
    credentials: "omit",
    // A redirect would carry votes to an address that the member never approved.
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new ApiError(`Cannot reach ${access.server}.`);
  });
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => null);
  if (!response.ok) {
    const detail = typeof answer?.detail === "string" ? `: ${answer.detail}` : ".";
    const message = `The server answered ${response.status}${detail}`;
    throw new ApiError(message, response.status, retryAfterMs(response));
  }
  if (!answer) throw strangeAnswer(access);
  return answer;
}

/**
 * @param {Access} access
 * @returns {Promise<Member>}
 */
export async function fetchMember(access) {
  const member = await call(access, "GET", "me");
  if (typeof member.id !== "string" || !member.username) throw strangeAnswer(access);
  return member;
}

/**
 * Only the query of a `next` link is used, so that the token stays with its own server.
 * @param {string} next
 */
export const queryOf = (next) => new URL(next).search;

/** @type {(error: unknown, ...statuses: number[]) => boolean} */
export const hasStatus = (error, ...statuses) =>
  error instanceof ApiError && statuses.includes(error.status);

/** @param {Response} response */
function retryAfterMs(response) {
  const header = response.headers.get("Retry-After") ?? "";
  const waitMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return waitMs > 0 ? waitMs : 0;
}
