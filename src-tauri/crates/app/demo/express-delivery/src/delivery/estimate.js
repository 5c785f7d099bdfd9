const WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

export function deliveryDay(orderedOn, express = false) {
  return WEEK[(WEEK.indexOf(orderedOn) + (express ? 1 : 2)) % WEEK.length];
}
