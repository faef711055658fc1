/** The zoom, rotation and offset of a picture in the viewer. */
export interface ImageTransform {
  zoom: number;
  degrees: number;
  x: number;
  y: number;
}

export const INITIAL_TRANSFORM: ImageTransform = { zoom: 1, degrees: 0, x: 0, y: 0 };
export const ZOOM = { step: 0.25, least: 0.5, most: 3 };

export function zoomBy(transform: ImageTransform, steps: number): ImageTransform {
  return {
    ...transform,
    zoom: Math.min(ZOOM.most, Math.max(ZOOM.least, transform.zoom + steps * ZOOM.step)),
  };
}

export function rotateBy(transform: ImageTransform, quarters: number): ImageTransform {
  return { ...transform, degrees: transform.degrees + 90 * quarters };
}

export function toCssTransform({ zoom, degrees, x, y }: ImageTransform): string {
  return `translate(${x}px, ${y}px) scale(${zoom}) rotate(${degrees}deg)`;
}
