// Moving about the page. Each entry of the browser's history keeps the table's `view`, and the search
// box is always filled from that, so that the two agree after Back, Forward and a reload.

function rememberView() {
  try {
    history.replaceState({ ...view }, "");
  } catch {
    // Safari refuses when it is asked too often. The entry then keeps an earlier view.
  }
}

/** Opens what a link leads to, and ends a search that hides it. */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.matches("[tabindex], details *")) return;
  if (target.closest("tbody")?.hidden) filter("");
  const details = target.closest("details");
  if (details) details.open = true;
  (target.closest("tbody, article") ?? target).scrollIntoView();
  (target.hasAttribute("tabindex") ? target : details.querySelector("summary")).focus({ preventScroll: true });
}

function restoreView() {
  const { query, column, sign } = history.state ?? view;
  filter(query);
  sort(column, sign);
  if (!history.state) reveal(location.hash);
  rememberView();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState({ ...view }, "", link.hash);
  if (link.dataset.query !== undefined) filter(link.dataset.query);
  reveal(link.hash);
  rememberView();
});

searchBox.addEventListener("input", () => {
  filter(searchBox.value);
  rememberView();
});

headings.forEach((heading, column) => {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    sort(column, column === view.column ? -view.sign : 1);
    rememberView();
  });
});

addEventListener("pageshow", restoreView);
addEventListener("popstate", restoreView);
