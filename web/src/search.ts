/** The excerpts on Sphinx's search page. */

declare const Search: { htmlToText(html: string, anchor?: string): string };

/** KaTeX's hidden MathML repeats each equation, and holds its TeX. */
export function removeMathmlFromExcerpts(): void {
  if (typeof Search === "undefined") return;
  const { htmlToText } = Search;
  Search.htmlToText = (html, anchor) => htmlToText(html.replace(/<math.*?<\/math>/gs, ""), anchor);
}
