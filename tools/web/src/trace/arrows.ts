// Draws an arrow from each reference to its object, over the element that holds both.

const SVG = "http://www.w3.org/2000/svg";
const HEAD = 6;

function route(from: DOMRect, to: DOMRect): string {
    const [x, y] = [from.x + from.width / 2, from.y + from.height / 2];
    const entersFromLeft = to.left > x;
    const direction = entersFromLeft ? 1 : -1;
    const [endX, endY] = [entersFromLeft ? to.left : to.right, to.top + 12];
    const reach = Math.min(90, Math.max(28, Math.abs(endX - x) / 2));
    const start = to.right < x - 60 ? x - reach : x + reach;
    const back = endX - direction * HEAD;
    return `M${x},${y} C${start},${y} ${endX - direction * reach},${endY} ${endX},${endY} M${back},${endY - 4} L${endX},${endY} L${back},${endY + 4}`;
}

export function drawArrows(area: HTMLElement): void {
    area.querySelector("svg")?.remove();
    const origin = area.getBoundingClientRect();
    const svg = document.createElementNS(SVG, "svg");
    const group = svg.appendChild(document.createElementNS(SVG, "g"));
    group.setAttribute("transform", `translate(${-origin.x},${-origin.y})`);
    for (const value of area.querySelectorAll<HTMLElement>("[data-target]")) {
        const pointer = value.querySelector(".pointer");
        const object = area.querySelector(`[data-object="${value.dataset.target}"]`);
        if (!pointer || !object) continue;
        const path = group.appendChild(document.createElementNS(SVG, "path"));
        path.setAttribute("d", route(pointer.getBoundingClientRect(), object.getBoundingClientRect()));
        path.classList.toggle("changed", value.classList.contains("changed"));
        path.classList.toggle("faint", value.closest(".let-go, .frame:not(.current)") !== null);
        value.onmouseenter = value.onmouseleave = (event) => [path, object].forEach((each) => each.classList.toggle("pointed", event.type === "mouseenter"));
    }
    area.append(svg);
}
