/** Additions to the theme's navigation. */

/** The theme opens its drawers and submenus with labels, which a keyboard cannot reach. */
function enableKeyboardToggle(label: HTMLLabelElement): void {
  const checkbox = label.control as HTMLInputElement;
  const showState = () => {
    label.ariaExpanded = String(checkbox.checked);
  };
  Object.assign(label, { tabIndex: 0, role: "button", ariaLabel: checkbox.ariaLabel });
  showState();
  checkbox.addEventListener("change", showState);
  label.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      label.click();
    }
  });
}

function closeDrawers(): void {
  for (const toggle of document.querySelectorAll<HTMLElement>(".sidebar-toggle:checked")) {
    toggle.click();
  }
}

function revealCurrentPage(): void {
  const sidebar = document.querySelector(".sidebar-scroll");
  const entry = sidebar?.querySelector(".current-page > a")?.getBoundingClientRect();
  if (sidebar && entry && entry.bottom > innerHeight) {
    sidebar.scrollTo({ top: entry.top - innerHeight / 2, behavior: "instant" });
  }
}

export function enhanceNavigation(): void {
  const selector = ".nav-overlay-icon, .toc-overlay-icon, .sidebar-tree label";
  document.querySelectorAll<HTMLLabelElement>(selector).forEach(enableKeyboardToggle);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") closeDrawers();
  });
  revealCurrentPage();
}
