export const speeds = [0.02, 0.05, 0.1, 0.25, 0.5, 1, 2];

/** The playhead. All its numbers are frames, which need not be whole. */
export class Clock {
    fps = 24;
    first = 0;
    last = 0;
    /** Before `last` while a run is in progress. */
    finished = 0;
    frame = 0;
    /** 1 or -1 while it plays, and else 0. */
    heading = 0;
    speed = 1;
    loops = true;
    /** The part that plays, where the user has set one. */
    markIn?: number;
    markOut?: number;

    get range(): [number, number] {
        const low = this.within(this.markIn ?? this.first);
        return [low, Math.max(low, this.within(this.markOut ?? this.last))];
    }

    /** Times are seconds. The playhead keeps its time. */
    setSpan(fps: number, start: number, end: number, finished: number): void {
        const frameOf = (time: number) => Math.round(time * fps * 1e3) / 1e3;
        const frame = frameOf(this.frame / this.fps);
        [this.fps, this.first, this.last, this.finished] = [fps, frameOf(start), frameOf(end), frameOf(finished)];
        this.frame = this.within(frame);
    }

    seek(frame: number): void {
        this.heading = 0;
        this.frame = this.within(frame);
    }

    /** By whole frames. From within the range it keeps to it, and goes around its ends if it loops. */
    step(frames: number): void {
        const [low, high] = this.range;
        const to = (frames > 0 ? Math.floor(this.frame + 1e-6) : Math.ceil(this.frame - 1e-6)) + frames;
        if (this.frame < low || this.frame >= high + 1) return this.seek(to);
        const wraps = this.loops && (frames > 0 ? this.frame >= high : this.frame === low);
        this.seek(wraps ? (frames > 0 ? low : high) : Math.max(low, Math.min(high, to)));
    }

    play(heading: number): void {
        const [low, high] = this.range;
        const [from, to] = heading > 0 ? [low, high] : [high, low];
        if (this.frame === to || this.frame < low || this.frame > high) this.frame = from;
        this.heading = high > low ? heading : 0;
    }

    /** At full speed it stops on a whole frame, and in slow motion where it is. */
    pause(): void {
        this.seek(this.speed >= 1 ? Math.floor(this.frame) : this.frame);
    }

    advance(seconds: number): void {
        if (this.heading === 0) return;
        const [low, high] = this.range;
        this.frame += this.heading * this.speed * this.fps * seconds;
        // At full speed the last frame has its turn as the others do.
        const length = high - low + (this.speed >= 1 ? 1 : 0);
        if (this.loops && length > 0) this.frame = low + ((((this.frame - low) % length) + length) % length);
        else if (this.heading > 0 ? this.frame >= high : this.frame <= low) this.seek(this.heading > 0 ? high : low);
    }

    private within(frame: number): number {
        return Math.max(this.first, Math.min(this.finished, frame));
    }
}
