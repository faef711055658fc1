/** What other plugins may import of this one, on the server and in the browser. */
export { AUTH, type LoginReply, type Profile } from './protocol.ts';
