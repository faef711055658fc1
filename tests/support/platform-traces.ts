const TRACE = /.{0,40}(\p{Script=Han}|cylinder|\bgas\b|station|regulator|filling|wechat|javaApi).{0,40}/giu;

/** Each place in a value that has Chinese or a word of the gas platform, with the text around it. */
export const findTraces = (value) => [...new Set(JSON.stringify(value).match(TRACE))];
