// What a view is, and how it asks the page around it for something.

/**
 * @typedef {object} View
 * @property {string} title
 * @property {() => Promise<void>} load Fetches what it shows. Calls never overlap.
 * @property {() => import('./dom.js').Children} render Called only after a load.
 * @property {boolean} [ticks] It shows running time, so it is drawn every second.
 */

export const requests = new EventTarget();

/** Draws the view again from what it has. */
export const redraw = () => void requests.dispatchEvent(new Event('redraw'));

/** Loads the view again, and draws it. */
export const reload = () => void requests.dispatchEvent(new Event('reload'));

/** Shows a passing message. @param {string} message */
export const announce = (message) => void requests.dispatchEvent(new CustomEvent('announce', { detail: message }));
