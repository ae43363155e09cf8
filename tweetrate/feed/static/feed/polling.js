const SOON_MS = 1500;
// Under a minute, so that the server keeps counting an open page as being read.
const IDLE_MS = 45_000;

/**
 * Ask again and again while the page is visible: soon at first, then ever more rarely.
 * @param {() => Promise<boolean>} ask Resolves to whether more is expected soon.
 * @param {boolean} expected
 * @returns {() => void} Says that something is expected soon.
 */
export function poll(ask, expected) {
  let timer = 0;
  let delay = expected ? SOON_MS : IDLE_MS;

  function plan() {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      if (document.hidden) return;
      timer = 0;
      const soon = await ask().catch(() => true);
      if (timer) return;
      delay = soon ? Math.min(delay * 1.2, IDLE_MS) : IDLE_MS;
      plan();
    }, delay);
  }

  function hurry() {
    // Putting off a question that is nearly due would starve a member who votes quickly.
    if (timer && delay === SOON_MS) return;
    delay = SOON_MS;
    plan();
  }

  document.addEventListener("visibilitychange", () => {
    delay = SOON_MS;
    plan();
  });
  plan();
  return hurry;
}
