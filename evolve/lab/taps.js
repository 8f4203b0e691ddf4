// A double tap is meant for one control. Its second tap is dropped if something else has come to lie under the finger,
// or if the control has `data-once`. Two taps on the same die or key still count as two.
{
  const CONTROLS = "button, a, label, [role], [tabindex], .die", SOON = 400, NEAR = 24;
  const controlAt = ({ x, y }) => document.elementFromPoint(x, y)?.closest(CONTROLS);
  let first = null, isFinger = false, isDropped = false;
  addEventListener("pointerdown", (event) => (isFinger = event.pointerType == "touch"), true);
  addEventListener("mousedown", (event) => {
    const tap = { control: controlAt(event), time: Date.now(), x: event.x, y: event.y };
    // Safari does not count a finger's taps.
    const isClose = first && tap.time - first.time < SOON && Math.hypot(tap.x - first.x, tap.y - first.y) < NEAR;
    const isSecond = first?.control && (event.detail > 1 || (isFinger && isClose));
    isDropped = isSecond && (tap.control == first.control ? "once" in tap.control.dataset : controlAt(first) != first.control);
    first = isDropped ? null : tap;
  }, true);
  for (const name of ["mousedown", "mouseup", "click"]) {
    addEventListener(name, (event) => {
      if (!isDropped || !event.detail) return;  // a click without a count comes from the keyboard
      event.preventDefault();
      event.stopImmediatePropagation();
    }, true);
  }
}
