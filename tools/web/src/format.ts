export function size(bytes: number): string {
    const units = ["B", "KB", "MB", "GB", "TB"];
    let unit = 0;
    for (; Math.abs(bytes) >= 1024 && unit < units.length - 1; unit++) bytes /= 1024;
    return `${bytes.toFixed(unit ? 1 : 0)} ${units[unit]}`;
}

export const count = (value: number): string => value.toLocaleString("en-US");

export const percent = (part: number, whole: number): string => `${whole ? Math.round((100 * part) / whole) : 0}%`;

/** Without packages. */
export const shortName = (name: string): string => name.replace(/([^\s.]+\.)+/, "");
