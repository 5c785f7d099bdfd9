const WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

export function deliveryDay(orderedOn) {
  const day = WEEK[(WEEK.indexOf(orderedOn) + 2) % WEEK.length];
  return day === "Sunday" ? "Monday" : day;
}
