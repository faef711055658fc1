/** The offset that schemas/china/module.json fixes for all dates. SQL texts that are built at import need it early. */
export const CHINA_OFFSET = '+08:00';
