// Builds elements. Text reaches a page only as text nodes and attributes, and is never parsed as HTML.

/**
 * An element such as h("p.faint", {title: "..."}, children...).
 * @template {string} Spec
 * @param {Spec} spec a tag, and any classes after dots
 * @param {...(Attributes | Child)} content
 */
export function h(spec, ...content) {
  const [tag, ...classes] = spec.split(".");
  return /** @type {ElementOf<Spec>} */ (furnish(document.createElement(tag), classes, content));
}

/**
 * As `h`, for a drawing.
 * @param {string} spec
 * @param {...(Attributes | Child)} content
 */
export function svg(spec, ...content) {
  const [tag, ...classes] = spec.split(".");
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, content);
}

/**
 * Replaces the children. Lists are flattened, and what is false or null is left out.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
  return element;
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child ? [child] : [];
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {string[]} classes
 * @param {(Attributes | Child)[]} content
 */
function furnish(element, classes, content) {
  if (classes.length > 0) element.classList.add(...classes);
  const attributes = /** @type {Attributes} */ (content[0]?.constructor === Object ? content.shift() : {});
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
    } else if (value && typeof value === "object") {
      for (const [property, text] of Object.entries(value)) element.style.setProperty(property, text);
    } else if (name.startsWith("aria-") && value != null) {
      element.setAttribute(name, String(value));
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return fill(element, /** @type {Child[]} */ (content));
}
