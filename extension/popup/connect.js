// The first step of connecting: from a typed address to the server's approval page.

/**
 * The servers that an address may mean. Without a scheme, plain http is tried only where https is
 * rare, since elsewhere a failed https would quietly put the token on the wire in clear.
 * @param {string} address Any of the server's pages will do.
 */
function serversAt(address) {
  const hasScheme = address.includes("://");
  const url = URL.parse(hasScheme ? address : `https://${address}`);
  if (!url || !["http:", "https:"].includes(url.protocol) || /[%\s]/.test(url.hostname)) {
    throw new Error(`“${address}” is not a web address.`);
  }
  const local =
    /^([^.]+|(10|127|192\.168|172\.(1[6-9]|2\d|3[01]))[.\d]+|.+\.(local|lan|home\.arpa))$/;
  const plainToo = !hasScheme && local.test(url.hostname);
  return plainToo ? [url.origin, new URL(`http://${address}`).origin] : [url.origin];
}

/** How the server's list of devices names this one. */
function browserName() {
  const { userAgent } = navigator;
  /** @param {Record<string, string>} names By their sign in the user agent. */
  const named = (names) => Object.entries(names).find(([sign]) => userAgent.includes(sign))?.[1];
  const browser = named({ Firefox: "Firefox", "Edg/": "Edge", "OPR/": "Opera" }) ?? "Chrome";
  const system = named({ Windows: "Windows", Mac: "macOS", Android: "Android", CrOS: "ChromeOS" });
  return `${browser} on ${system ?? "Linux"}`;
}

/**
 * @param {string} address
 * @returns {Promise<string[]>} The servers that could not be reached; none when one answered.
 */
async function connectTo(address) {
  const servers = serversAt(address.trim());
  for (const server of servers) {
    if (await ask("startPairing", server, browserName())) return [];
  }
  return servers;
}

/**
 * Firefox's patterns take no port.
 * @param {string} server
 */
function hostPattern(server) {
  const { protocol, hostname } = new URL(server);
  return `${protocol}//${hostname}/*`;
}
