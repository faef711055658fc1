import { createCache } from '@ant-design/cssinjs';

/** antd forgets a component's styles when the last one leaves the screen, and so would compile them again for every page. */
export const styleCache = createCache();

const update = styleCache.opUpdate.bind(styleCache);
styleCache.opUpdate = (key, change) => update(key, (kept) => change(kept) ?? kept);
