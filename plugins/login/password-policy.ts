/** What a password must be. The browser checks it first, and the server again. */
import { type Phrase, phrase } from '../../engine/schema/phrase.ts';

/** How many kinds of character a password mixes, as the two policies count them. */
const STRENGTH = { weak: 0, standard: 1, strict: 2 };

const LEAST_LENGTH = 8;
const MOST_LENGTH = 128;

export function strengthOf(password: string): number {
  const has = (...kinds: RegExp[]): boolean => kinds.every((kind) => kind.test(password));
  if (password.length < LEAST_LENGTH || !has(/\d/, /[a-z]/i, /[!-/:-@[-`{-~]/)) return STRENGTH.weak;
  return has(/[a-z]/, /[A-Z]/) ? STRENGTH.strict : STRENGTH.standard;
}

export function isStrongEnough(strength: number, isStrict: boolean): boolean {
  return strength >= (isStrict ? STRENGTH.strict : STRENGTH.standard);
}

export function formatOf(isStrict: boolean): Phrase {
  return phrase(
    isStrict ? '密码格式：数字+大写字母+小写字母+特殊符号,8位以上' : '密码格式：数字+字母+特殊符号,8位以上',
  );
}

export function faultInPassword(password: string, isStrict: boolean): Phrase | undefined {
  if (password === '') return phrase('新密码不能为空');
  if (/[^!-~]/.test(password)) return phrase('不能包含汉字和中文标点');
  if (password.length > MOST_LENGTH) return phrase('不能超过 {limit} 个字符', { limit: MOST_LENGTH });
  return isStrongEnough(strengthOf(password), isStrict) ? undefined : formatOf(isStrict);
}

export function faultInConfirmation(password: string, confirmation: string): Phrase | undefined {
  if (confirmation === '') return phrase('请再次输入密码');
  return confirmation === password ? undefined : phrase('两次输入密码不一致!');
}
