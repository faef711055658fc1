/** What a password must be. The browser checks it first, and the server again. */
import { type Message, msg } from 'qiping/plugin';

/** How many kinds of character a password mixes, as the two policies count them. */
const STRENGTH = { weak: 0, standard: 1, strict: 2 };

const MIN_LENGTH = 8;
const MAX_LENGTH = 128;

export function strengthOf(password: string): number {
  const has = (...kinds: RegExp[]): boolean => kinds.every((kind) => kind.test(password));
  if (password.length < MIN_LENGTH || !has(/\d/, /[a-z]/i, /[!-/:-@[-`{-~]/)) return STRENGTH.weak;
  return has(/[a-z]/, /[A-Z]/) ? STRENGTH.strict : STRENGTH.standard;
}

export function isStrongEnough(strength: number, isStrict: boolean): boolean {
  return strength >= (isStrict ? STRENGTH.strict : STRENGTH.standard);
}

export function describePasswordPolicy(isStrict: boolean): Message {
  return msg(
    isStrict ? '密码格式：数字+大写字母+小写字母+特殊符号,8位以上' : '密码格式：数字+字母+特殊符号,8位以上',
  );
}

export function validatePassword(password: string, isStrict: boolean): Message | undefined {
  if (password === '') return msg('新密码不能为空');
  if (/[^!-~]/.test(password)) return msg('不能包含汉字和中文标点');
  if (password.length > MAX_LENGTH) return msg('不能超过 {limit} 个字符', { limit: MAX_LENGTH });
  return isStrongEnough(strengthOf(password), isStrict) ? undefined : describePasswordPolicy(isStrict);
}

export function validateConfirmation(password: string, confirmation: string): Message | undefined {
  if (confirmation === '') return msg('请再次输入密码');
  return confirmation === password ? undefined : msg('两次输入密码不一致!');
}
