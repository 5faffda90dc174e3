/** Runs in the browser. From now on, `window.longestTask` is the longest task on the page's thread. */
export function watchTasks() {
  window.longestTask = 0;
  window.taskWatcher ??= new PerformanceObserver((tasks) => {
    window.longestTask = Math.max(window.longestTask, ...tasks.getEntries().map((task) => task.duration));
  });
  window.taskWatcher.observe({ type: "longtask" });
}

/** In milliseconds. Browsers report no task that is shorter than 50. */
export async function longestTask(page) {
  await page.waitForTimeout(100);
  const longest = await page.evaluate(() => window.longestTask);
  return longest ? longest.toFixed(0) : "under 50";
}
