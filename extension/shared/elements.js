/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * A button that answers to the member alone, not to clicks that a page's script makes up.
 * @param {Record<string, string>} attributes
 * @param {Node | string} content
 * @param {() => void} act
 */
function button(attributes, content, act) {
  const made = element("button", { type: "button", ...attributes }, content);
  made.addEventListener("click", (event) => {
    event.preventDefault();
    if (event.isTrusted) act();
  });
  return made;
}

/**
 * Sets an attribute, or removes it when there is no value, and leaves an equal one untouched.
 * @param {Element} target
 * @param {string} name
 * @param {string | undefined} value
 */
function setAttribute(target, name, value) {
  if (!value) target.removeAttribute(name);
  else if (target.getAttribute(name) !== value) target.setAttribute(name, value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
