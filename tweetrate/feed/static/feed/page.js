// Finding things on the page.

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
export function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((one) => one instanceof HTMLElement);
}

/**
 * Handle clicks on matching elements, those that arrive later included.
 * @param {string} selector
 * @param {(target: HTMLElement, card: HTMLElement) => void} handle
 */
export function onCardClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    const card = target && target.closest(".card");
    if (target instanceof HTMLElement && card instanceof HTMLElement) handle(target, card);
  });
}
