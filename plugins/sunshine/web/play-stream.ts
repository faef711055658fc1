import Hls, { ErrorDetails, Events } from 'hls.js';

export type StreamStatus = 'connecting' | 'live' | 'offline' | 'unplayable';

const RETRY_MS = 5000;
/** A stream whose picture has not changed for this long counts as offline. */
const STALL_TIMEOUT_MS = 25_000;

/** The screen stays open for months, so the back buffer is short, and a player that falls behind skips ahead. */
const CONFIG = {
  enableWorker: false,
  backBufferLength: 10,
  liveSyncDurationCount: 3,
  liveMaxLatencyDurationCount: 8,
};

const UNPLAYABLE = [
  ErrorDetails.MANIFEST_INCOMPATIBLE_CODECS_ERROR,
  ErrorDetails.BUFFER_INCOMPATIBLE_CODECS_ERROR,
  ErrorDetails.BUFFER_ADD_CODEC_ERROR,
];

/** Plays a live stream and reconnects after every failure. Returns a function that stops it. */
export function playStream(
  video: HTMLVideoElement,
  url: string,
  onStatus: (status: StreamStatus) => void,
): () => void {
  let hls: Hls | undefined;
  let timer = 0;
  /**
   * A server keeps serving a dead camera's last seconds, so a stream counts as live only once its playlist advances.
   */
  let isPlaylistAdvancing = false;

  function stop(): void {
    clearTimeout(timer);
    video.removeEventListener('timeupdate', onTimeUpdate);
    hls?.destroy();
    hls = undefined;
  }

  function fail(status: StreamStatus): void {
    stop();
    onStatus(status);
    timer = window.setTimeout(connect, RETRY_MS);
  }

  /** Browsers pause a video in a hidden tab, which says nothing about the camera. */
  function resetStallTimer(): void {
    clearTimeout(timer);
    timer = window.setTimeout(
      () => (document.hidden ? resetStallTimer() : fail('offline')),
      STALL_TIMEOUT_MS,
    );
  }

  function onTimeUpdate(): void {
    if (!isPlaylistAdvancing || video.paused || video.readyState < video.HAVE_FUTURE_DATA) return;
    onStatus('live');
    resetStallTimer();
  }

  function connect(): void {
    const player = (hls = new Hls(CONFIG));
    let firstEnd: number | undefined;
    isPlaylistAdvancing = false;
    // hls.js keeps working after it emits an event, so the player is destroyed in a microtask.
    const giveUp = (status: StreamStatus): void => queueMicrotask(() => hls === player && fail(status));
    player.on(Events.ERROR, (_, { fatal, details }) => {
      if (fatal) giveUp(UNPLAYABLE.includes(details) ? 'unplayable' : 'offline');
    });
    player.on(Events.LEVEL_LOADED, (_, { details: { live, endSN } }) => {
      if (!live) giveUp('offline');
      firstEnd ??= endSN;
      isPlaylistAdvancing = live && endSN !== firstEnd;
    });
    video.addEventListener('timeupdate', onTimeUpdate);
    resetStallTimer();
    player.loadSource(url);
    player.attachMedia(video);
  }

  if (Hls.isSupported()) connect();
  else onStatus('unplayable');
  return stop;
}
