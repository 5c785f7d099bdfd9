// Where the boxes of the treemap and of the wiring map go.
import { hierarchy, treemap } from "d3-hierarchy";
import type { Hotspot, WiredFile } from "../../generated/api";

export interface Tile {
  spot: Hotspot;
  /** In percent of the map. */
  box: Record<"left" | "top" | "width" | "height", number>;
  /** From 0 to 1. */
  heat: number;
}

interface Branch {
  spot?: Hotspot;
  children?: Branch[];
}

/** A tile's area is its lines, and the files of a folder lie together. */
export function tiles(spots: Hotspot[], aspect: number): Tile[] {
  const folders = new Map<string, Branch[]>();
  for (const spot of spots) {
    const folder = spot.path.slice(0, spot.path.lastIndexOf("/") + 1);
    folders.set(folder, [...(folders.get(folder) ?? []), { spot }]);
  }
  const root = hierarchy<Branch>({
    children: [...folders.values()].map((children) => ({ children })),
  })
    .sum(({ spot }) => spot?.lines ?? 0)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const most = Math.max(1, ...spots.map(({ pain }) => pain));
  const leaves = treemap<Branch>()
    .size([100 * aspect, 100])(root)
    .leaves();
  return leaves.flatMap(({ data: { spot }, x0, x1, y0, y1 }) => {
    const box = { left: x0 / aspect, top: y0, width: (x1 - x0) / aspect, height: y1 - y0 };
    return spot ? [{ spot, box, heat: Math.sqrt(spot.pain / most) }] : [];
  });
}

/** Columns of files. Each file stands left of what it imports, but for the import that closes a cycle. */
export function layers(wiring: WiredFile[]): WiredFile[][] {
  const depths = new Map<string, number>();
  const depthOf = (file: WiredFile, trail: WiredFile[]): number => {
    const known = depths.get(file.path);
    if (known !== undefined) return known;
    const above = wiring.filter(
      (it) => it.imports.includes(file.path) && it !== file && !trail.includes(it),
    );
    const depth = Math.max(-1, ...above.map((it) => depthOf(it, [...trail, file]))) + 1;
    depths.set(file.path, depth);
    return depth;
  };
  const columns: WiredFile[][] = [];
  for (const file of wiring) (columns[depthOf(file, [])] ??= []).push(file);
  return columns;
}
