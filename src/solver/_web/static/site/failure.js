// Says so if one of the page's own scripts or style sheets fails to arrive.
// .ci/site_page.py puts this script into index.html, since no other download can be relied on.

addEventListener(
  "error",
  async ({ target }) => {
    const needed = target instanceof Element && target.matches("script, [rel=stylesheet]");
    if (!needed) return;
    if (document.readyState === "loading") {
      await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
    }
    const retry = Object.assign(document.createElement("button"), {
      className: "button",
      textContent: "Try again",
      onclick: () => location.reload(),
    });
    const box = document.createElement("div");
    box.append("The download of the page failed. Check your connection. ", retry);
    document.getElementById("alert")?.replaceChildren(box);
  },
  { capture: true },
);
