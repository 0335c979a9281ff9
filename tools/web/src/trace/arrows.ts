// Draws an arrow from each reference to its object, over the element that holds both.

const SVG = "http://www.w3.org/2000/svg";
const HEAD = 6;

// Objects stand in one column. Frames and classes point at their left sides, and other objects at their right ones.
function route(from: DOMRect, holder: DOMRect, to: DOMRect): string {
    const [x, y] = [from.x + from.width / 2, from.y + from.height / 2];
    const direction = to.left > x ? 1 : -1;
    const [endX, endY] = [direction > 0 ? to.left : to.right, to.top + 12];
    const reach = direction > 0 ? (endX - holder.right) / 2 : Math.min(70, 18 + Math.abs(endY - y) / 6);
    const curve = `C${holder.right + reach},${y} ${endX - direction * reach},${endY} ${endX},${endY}`;
    const back = endX - direction * HEAD;
    return `M${x},${y} H${holder.right} ${curve} M${back},${endY - 4} L${endX},${endY} L${back},${endY + 4}`;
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
        const holder = value.closest(".frame, .class, .object");
        if (!pointer || !holder || !object) continue;
        const path = group.appendChild(document.createElementNS(SVG, "path"));
        path.setAttribute("d", route(pointer.getBoundingClientRect(), holder.getBoundingClientRect(), object.getBoundingClientRect()));
        path.classList.toggle("changed", value.classList.contains("changed"));
        path.classList.toggle("faint", value.closest(".let-go, .frame:not(.current)") !== null);
        value.onmouseenter = value.onmouseleave = (event) => [path, object].forEach((each) => each.classList.toggle("pointed", event.type === "mouseenter"));
    }
    area.append(svg);
}
