// Arrow keys move focus to the nearest button in their direction.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function centre(element) {
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** Whether the key was an arrow. */
export function focusNeighbour(area, key) {
  if (!Object.hasOwn(DIRECTIONS, key)) return false;
  const [dx, dy] = DIRECTIONS[key];
  const buttons = [...area.querySelectorAll("button:enabled")];
  const [x, y] = centre(document.activeElement);
  let [nearest, least] = [buttons.includes(document.activeElement) ? null : buttons[0], Infinity];
  for (const button of buttons) {
    const [toX, toY] = centre(button);
    const ahead = (toX - x) * dx + (toY - y) * dy;
    const distance = ahead + 3 * Math.abs((toX - x) * dy + (toY - y) * dx);
    if (ahead > 8 && distance < least) [nearest, least] = [button, distance];
  }
  nearest?.focus();
  return true;
}
