const WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

export function deliveryDay(orderedOn) {
  return WEEK[(WEEK.indexOf(orderedOn) + 2) % WEEK.length];
}
