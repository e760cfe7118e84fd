// A key does what the visible control with that `data-key` does.

const isTyping = (target) => target.matches("input:not([type=checkbox]), select");

/** Digits go by their place on the keyboard too, since some layouts need Shift for them. */
export const keyOf = (event) =>
  event.key !== "?" && event.key !== "/" && /^Digit\d$/.test(event.code) ? event.code.at(-1) : event.key.toLowerCase();

/** Whether the key is meant for the page, rather than for a field, a dialog or the browser. */
export function isShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return false;
  if (document.querySelector("dialog[open]") || isTyping(event.target)) return false;
  return event.key !== "Enter" || !event.target.matches("a, button");
}

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    if (!event.key || event.isComposing) return;
    if (isTyping(event.target) && ["Enter", "Escape"].includes(event.key) && !event.defaultPrevented) {
      event.preventDefault();
      event.target.blur();
    }
    // A key that is held down must not answer items that nobody has read.
    if (event.repeat && event.target.matches("button") && event.key === "Enter") event.preventDefault();
    if (event.repeat || !isShortcut(event)) return;
    const control = [...document.querySelectorAll("[data-key]")].find(
      (each) => each.dataset.key === keyOf(event) && !each.closest("[hidden]"),
    );
    if (!control) return;
    event.preventDefault();
    if (isTyping(control)) {
      control.dispatchEvent(new Event("reveal", { bubbles: true }));
      control.focus();
    } else control.click();
  });
  // After a click with the mouse, Enter should not press that button again.
  addEventListener("click", (event) => event.detail && event.target.closest(".controls button")?.blur());
}
