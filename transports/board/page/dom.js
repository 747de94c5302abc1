// Views describe what they show with `h`, and `patch` makes the page match. Elements that stay are
// kept, and with them focus, scrolling and selections. Strings only ever become text nodes.

/** @typedef {Record<string, unknown>} Props */
/** @typedef {{tag: string, props: Props, children: (Tag | string)[]}} Tag */
/** @typedef {Tag | string | number | false | undefined} Child */
/** @typedef {Child | Child[]} Children */

const SVG_TAGS = new Set(['svg', 'path']);

// With these, a name could reorder the text around it, or pass for another name.
const BIDI_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

/** @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();

/**
 * @param {string} selector A tag name and its classes, as in `span.badge`.
 * @param {Props} props Attributes, `on…` handlers, a `style` object, a `value`, and a `key` that
 *   identifies the element among its siblings. `reveal` scrolls it into view when that changes.
 * @param {Children[]} children
 * @returns {Tag}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  return {
    tag,
    props: { ...props, class: [...classes, props.class].filter(Boolean).join(' ') || undefined },
    children: children.flat().map((child) => {
      if (typeof child === 'object') return child;
      return child === false || child === undefined ? '' : String(child).replace(BIDI_CONTROLS, '\ufffd');
    }),
  };
}

/** @param {Element} parent @param {(Tag | string)[]} children */
export function patch(parent, children) {
  const keyed = new Map([...parent.childNodes].map((node, index) => [drawn.get(node)?.props.key ?? index, node]));
  const nodes = children.map((child, index) => {
    const key = (typeof child === 'object' ? child.props.key : undefined) ?? index;
    const old = keyed.get(key);
    keyed.delete(key);
    return typeof child === 'object' ? element(old, child) : textNode(old, child);
  });
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {ChildNode | undefined} old @param {string} text @returns {ChildNode} */
function textNode(old, text) {
  if (!(old instanceof Text)) return new Text(text);
  if (old.data !== text) old.data = text;
  return old;
}

/** @param {ChildNode | undefined} old @param {Tag} wanted @returns {ChildNode} */
function element(old, wanted) {
  const before = old && drawn.get(old);
  if (old && before === wanted) return old;
  const reused = before?.tag === wanted.tag;
  const node = /** @type {HTMLElement} */ (reused ? old : create(wanted.tag));
  const had = reused ? before.props : {};
  patch(node, wanted.children);
  for (const name of Object.keys({ ...had, ...wanted.props })) set(node, name, wanted.props[name], had[name]);
  drawn.set(node, wanted);
  return node;
}

/** @param {string} tag */
function create(tag) {
  return SVG_TAGS.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
}

/** @param {HTMLElement} node @param {string} name @param {unknown} value @param {unknown} previous */
function set(node, name, value, previous) {
  if (name === 'value') {
    const field = /** @type {HTMLInputElement} */ (node);
    const mayReplace = value !== previous || field !== document.activeElement;
    if (mayReplace && field.value !== String(value)) field.value = String(value);
  } else if (value === previous || name === 'key') {
    return;
  } else if (name === 'style') {
    Object.assign(node.style, value);
  } else if (name === 'reveal') {
    if (value) queueMicrotask(() => centreInScroller(node));
  } else if (name.startsWith('on')) {
    Reflect.set(node, name, value);
  } else if (value === undefined || value === false) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, String(value));
  }
}

/** Unlike scrollIntoView, this leaves the page itself where it is. @param {HTMLElement} node */
function centreInScroller(node) {
  const scroller = node.closest('.scroller');
  if (!scroller) return;
  const [inner, outer] = [node.getBoundingClientRect(), scroller.getBoundingClientRect()];
  scroller.scrollBy(
    inner.x + inner.width / 2 - outer.x - outer.width / 2,
    inner.y + inner.height / 2 - outer.y - outer.height / 2,
  );
}
