/** The second half of a double click presses no button on the screen that the first one led to. */
export function guardDoubleClicks(): void {
  let screenOfFirstClick = "";
  const onClick = (event: MouseEvent) => {
    if (event.detail < 2) screenOfFirstClick = location.hash;
    const isOnButton = event.target instanceof Element && event.target.closest("button") !== null;
    if (isOnButton && location.hash !== screenOfFirstClick) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", onClick, { capture: true });
}
