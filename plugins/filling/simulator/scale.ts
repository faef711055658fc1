/** A simulated scale. It uses only the device API, so it is also an example for a device's vendor. */
import { randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { noop, round } from 'lodash-es';
import { formatInstant, withParams } from 'qiping/plugin';
import { DEVICE, type Permit, type RecordResult, type UploadReply } from '../protocol.ts';
import type { Readings } from '../verdicts.ts';

export interface ScaleOptions {
  origin: string;
  token: string;
  /** The scale's number at the station. */
  balance: string;
  /** Returns a number from 0 up to 1. */
  random: () => number;
}

/** The scale sometimes misbehaves, so that a regulator has something to see. */
const PROBABILITIES = { skipsCheck: 0.05, ignoresRefusal: 0.2, overfills: 0.05 };

export class Scale {
  constructor(private readonly setting: ScaleOptions) {}

  /** Fills one cylinder, and returns a line that describes the outcome. */
  async fill(barcode: string): Promise<string> {
    const { balance, random } = this.setting;
    await this.send('heartbeats', { deviceNumber: balance });
    if (random() >= PROBABILITIES.skipsCheck) await this.check(barcode, 'before');
    const permit = await this.call<Permit>(withParams('permit', { barcode, balance }));
    if (permit.reasons.includes('locked') || (!permit.allowed && random() >= PROBABILITIES.ignoresRefusal))
      return `refused: ${permit.reasons.join(', ')}`;
    const time = formatInstant(new Date());
    const record = {
      fillingGuid: randomUUID(),
      cylinderBarcode: barcode,
      balance,
      operatorName: 'Simulator',
      beginTime: time,
      endTime: time,
    };
    const { verdicts } = await this.send('fillings', { ...record, ...this.readingsFor(permit) });
    await this.check(barcode, 'after');
    return `filled${verdicts.length > 0 ? `: ${verdicts.join(', ')}` : ''}`;
  }

  /** Fills random barcodes until it is aborted, or has done so `count` times. */
  async run(barcodes: string[], { seconds, count = Infinity, signal, report }: RunOptions): Promise<void> {
    for (let done = 1; !signal.aborted; done++) {
      const barcode = barcodes[Math.floor(this.setting.random() * barcodes.length)] ?? '';
      report(`${barcode} ${await this.fill(barcode)}`);
      if (done >= count) return;
      await pause(seconds * 1000, undefined, { signal }).catch(noop);
    }
  }

  private readingsFor({ cylinder, maxWeight, maxPressure }: Permit): Readings {
    const { random } = this.setting;
    const share = random() < PROBABILITIES.overfills ? 1.04 : 0.96 + random() * 0.03;
    const named = { cylinderSpec: cylinder?.spec, mediumName: cylinder?.mediumName };
    if (cylinder?.byPressure) return { ...named, fillingPressure: round((maxPressure ?? 0) * share, 1) };
    const [tare, limit] = [cylinder?.tare ?? 16.5, maxWeight ?? 14.9];
    const fillingWeight = round(limit * share, 2);
    return {
      ...named,
      selfWeight: tare,
      beginWeight: tare,
      presetWeight: round(limit * 0.97, 1),
      fillingWeight,
      endWeight: round(tare + fillingWeight, 2),
    };
  }

  private check(cylinderBarcode: string, stage: string): Promise<RecordResult> {
    return this.send('checks', {
      guid: randomUUID(),
      cylinderBarcode,
      stage,
      time: formatInstant(new Date()),
      passed: true,
      operatorName: 'Simulator',
    });
  }

  private async send(path: string, record: object): Promise<RecordResult> {
    const [result] = (await this.call<UploadReply>(path, { records: [record] })).results;
    if (!result || result.status === 'refused')
      throw new Error(`${path} refused the record: ${result?.Message}`);
    return result;
  }

  private async call<T>(path: string, body?: object): Promise<T> {
    const { origin, token } = this.setting;
    const response = await fetch(new URL(`${DEVICE}/${path}`, origin), {
      method: body ? 'POST' : 'GET',
      headers: {
        authorization: `Bearer ${token}`,
        'accept-language': 'en',
        ...(body && { 'content-type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as T;
  }
}

export interface RunOptions {
  seconds: number;
  count?: number;
  signal: AbortSignal;
  report: (line: string) => void;
}
