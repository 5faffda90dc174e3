/** Opens an empty page of the site, with the JavaScript API as `window.slopewise`. */
export async function openApi(page, siteUrl) {
  const blank = `${siteUrl}blank.html`;
  const body = '<!doctype html><link rel="icon" href="data:,">';
  await page.route(blank, (route) => route.fulfill({ contentType: "text/html", body }), { times: 1 });
  await page.goto(blank);
  await page.evaluate(async () => {
    window.slopewise = await import("./slopewise.js");
  });
  return page;
}
