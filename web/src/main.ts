/** Every page's entry point. `<div data-widget="a/b">` is mounted by src/a/b.widget.ts. */

import { enhanceNavigation } from "./navigation.ts";
import { removeMathmlFromExcerpts } from "./search.ts";

interface WidgetModule {
  mountWidget(element: HTMLElement): void | Promise<void>;
}

async function loadWidget(element: HTMLElement): Promise<void> {
  const module: WidgetModule = await import(`./${element.dataset.widget}.widget.ts`);
  await module.mountWidget(element);
}

enhanceNavigation();
removeMathmlFromExcerpts();
for (const element of document.querySelectorAll<HTMLElement>("[data-widget]")) {
  void loadWidget(element);
}
