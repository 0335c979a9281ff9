// Builds elements. Text only ever becomes text nodes, so no name or string of a program is read as markup.

export type Child = Node | string | false | null | undefined | Child[];

function append(parent: Element, child: Child): void {
    if (Array.isArray(child)) child.forEach((each) => append(parent, each));
    else if (child) parent.append(child);
}

/** `selector` is a tag and its classes, as in "div.panel.wide". */
export function h(selector: string, ...children: Child[]): HTMLElement {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElement(tag || "div");
    element.className = classes.join(" ").trim();
    append(element, children);
    return element;
}

export function fill(element: Element, ...children: Child[]): void {
    element.replaceChildren();
    append(element, children);
}

export function titled<T extends HTMLElement>(title: string, element: T): T {
    element.title = title;
    return element;
}

export function button(label: string, title: string, action: () => void): HTMLElement {
    const element = titled(title, h("button", label));
    element.addEventListener("click", action);
    return element;
}

export function panel(selector: string, title: Child, ...children: Child[]): HTMLElement {
    return h(`section.panel.${selector}`, h("h2", title), children);
}

/** A heading that ends in ">" is of a column of numbers. */
export function table(headings: string[], rows: Child[][]): HTMLElement {
    const kind = (column: number) => (headings[column]?.endsWith(">") ? ".number" : "");
    return h(
        "table",
        h("thead", h("tr", headings.map((text, column) => h(`th${kind(column)}`, text.replace(/>$/, ""))))),
        h("tbody", rows.map((row) => h("tr", row.map((cell, column) => h(`td${kind(column)}`, cell))))),
    );
}

export function bar(fraction: number): HTMLElement {
    const filled = h("span");
    filled.style.width = `${Math.max(0, Math.min(1, fraction)) * 100}%`;
    return h("span.bar", filled);
}

/** What the command has put in the page. */
export function pageData<T>(): T {
    return JSON.parse(document.getElementById("data")?.textContent ?? "null") as T;
}
