/**
 * Calls the background worker.
 * @template {keyof Requests} Name
 * @param {Name} name
 * @param {Parameters<Requests[Name]>} args
 * @returns {Promise<Awaited<ReturnType<Requests[Name]>>>}
 */
async function ask(name, ...args) {
  // An update cuts the tabs that were already open off from the extension.
  if (!chrome.runtime?.id) throw new Error("TweetRate was updated. Reload this page.");
  const { value, error } = await chrome.runtime.sendMessage({ name, args });
  if (error !== undefined) throw new Error(error);
  return value;
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Calls the worker where a failure needs no answer, because the next call makes up for it.
 * @type {<Name extends keyof Requests>(name: Name, ...args: Parameters<Requests[Name]>) => void}
 */
const tell = (name, ...args) => void ask(name, ...args).catch(() => {});
