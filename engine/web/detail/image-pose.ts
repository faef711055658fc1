/** The zoom, rotation and offset of a picture in the viewer. */
export interface Pose {
  zoom: number;
  degrees: number;
  x: number;
  y: number;
}

export const UPRIGHT: Pose = { zoom: 1, degrees: 0, x: 0, y: 0 };
export const ZOOM = { step: 0.25, least: 0.5, most: 3 };

export function zoomed(pose: Pose, steps: number): Pose {
  return { ...pose, zoom: Math.min(ZOOM.most, Math.max(ZOOM.least, pose.zoom + steps * ZOOM.step)) };
}

export function turned(pose: Pose, quarters: number): Pose {
  return { ...pose, degrees: pose.degrees + 90 * quarters };
}

export function transformOf({ zoom, degrees, x, y }: Pose): string {
  return `translate(${x}px, ${y}px) scale(${zoom}) rotate(${degrees}deg)`;
}
